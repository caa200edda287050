function twice(number) {
  return 2 * number;
}

const keyboard = require("readline").createInterface({ input: process.stdin });
keyboard.once("line", (line) => {
  console.log(`${twice(Number(line))} ${Math.random()}`);
  keyboard.close();
});
