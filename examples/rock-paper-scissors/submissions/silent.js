// The computer's move is never shown.
const reader = require("readline").createInterface({ input: process.stdin, output: process.stdout });
reader.question("Your name: ", (name) => {
  reader.question(`Your move, ${name}: `, (move) => {
    const mine = ["rock", "paper", "scissors"].indexOf(move);
    const ahead = (mine - Math.floor(Math.random() * 3) + 3) % 3;
    console.log(["Tie!", "Player wins the round", "Computer wins the round"][ahead]);
    reader.close();
  });
});
