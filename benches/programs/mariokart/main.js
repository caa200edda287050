const lines = require("readline").createInterface({ input: process.stdin, output: process.stdout });
lines.question("Enter: ", (sentence) => {
  const letters = sentence.toLowerCase().replaceAll(" ", "");
  const lead = letters.split("star").length - letters.split("shell").length;
  console.log(lead > 0 ? "INVINCIBLLLLE!" : lead < 0 ? "CRASH!" : "Just drive.");
  lines.close();
});
