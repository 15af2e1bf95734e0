/** Random choices that are the same on every run. */
export function seeded(seed) {
  const fraction = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const upTo = (most) => Math.floor(fraction() * (most + 1));
  return {
    fraction,
    upTo,
    pick: (choices) => choices[upTo(choices.length - 1)],
    several: (most, make) => Array.from({ length: upTo(most) }, () => make()),
  };
}
