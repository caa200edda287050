'use strict';
// The game is a generator: every yield is a question, and the answer comes back in.
const readline = require('node:readline');

const yellow = (s) => `\x1b[33m${s}\x1b[39m`;
const roll = (n) => Math.trunc(Math.random() * n);
const CHEERS = ['Nice one.', 'Sam is proud of you.', 'Not bad for a hobbit.', 'That could have gone wrong.'];

function* game() {
  console.log(yellow('~ Welcome to Ring Runner ~'));
  console.log('Ten strangers block the path to the volcano. Keep every one of them happy.');
  yield 'Ready? Hit return. ';
  console.time('Your run took'); // node does the timing for me
  let taboo;
  for (const nth of 'first second third fourth fifth sixth seventh eighth ninth final'.split(' ')) {
    console.clear();
    const who = ['Gollum', 'Gandalf', 'Smaug'][roll(3)];
    console.log(`The ${nth} stranger is ${yellow(who)}.`);
    let happy = false;
    if (who === 'Gollum') {
      const v = (yield 'Choose from a / e / i / o / u, but not what he ate last: ').toLowerCase();
      happy = /^[aeiou]$/.test(v) && v !== taboo;
      taboo = v;
    } else if (who === 'Gandalf') {
      happy = /^you shall not pass$/i.test(yield 'Do your best impression of his bridge speech: ');
    } else {
      const bribe = roll(1000) + 1;
      console.log(`An exact bribe of ${yellow('$' + bribe)} will do.`);
      const stack = [];
      for (const b of [100, 50, 20, 10, 5, 1]) stack.push(b * +(yield `How many $${b} bills? `));
      happy = stack.reduce((a, b) => a + b) === bribe;
    }
    if (!happy) {
      console.log(`${who} is not amused. Game over, you lose.`);
      return;
    }
    console.log(CHEERS[roll(CHEERS.length)]);
    yield '(enter to continue) ';
  }
  console.log(yellow('You made it. You win!'));
  console.timeEnd('Your run took');
}

const g = game();
const rl = readline.createInterface({ input: process.stdin });
process.stdout.write(g.next().value);
rl.on('line', (l) => {
  const step = g.next(l.trim());
  if (step.done) process.exit();
  process.stdout.write(step.value);
});
