// A seeded generator of fractions, since V8's own cannot be seeded again.
"use strict";

const rotated = (word, bits) => (word << bits) | (word >>> (32 - bits));

/** Gives a function like Math.random: xoshiro128**, its state filled by SplitMix64 from a 64-bit seed. */
module.exports = (seed) => {
  const wide = new BigUint64Array(2);
  for (const index of [0, 1]) {
    wide[index] = seed + BigInt(index + 1) * 0x9e3779b97f4a7c15n;
    wide[index] = (wide[index] ^ (wide[index] >> 30n)) * 0xbf58476d1ce4e5b9n;
    wide[index] = (wide[index] ^ (wide[index] >> 27n)) * 0x94d049bb133111ebn;
    wide[index] ^= wide[index] >> 31n;
  }
  const state = new Int32Array(wide.buffer);
  const next = () => {
    const result = Math.imul(rotated(Math.imul(state[1], 5), 7), 9);
    const shifted = state[1] << 9;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotated(state[3], 11);
    return result;
  };
  return function random() {
    return ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
  };
};
