/**
 * Writes each centre's gap to its further neighbour where that is wider than `least`, and else no more than `least`.
 * It needs no sorting: in buckets narrower than that, only the outermost centres can have such a gap.
 * False, with nothing written, unless the centres far outnumber the buckets.
 */
export function writeWideGaps(gaps: Float64Array, centres: Float64Array, least: number): boolean {
  const count = centres.length;
  let [low, high] = [Infinity, -Infinity];
  for (let index = 0; index < count; index++) {
    low = Math.min(low, centres[index]);
    high = Math.max(high, centres[index]);
  }
  const perUnit = 2 / least;
  const buckets = Math.floor((high - low) * perUnit) + 1;
  if (!(count > 1 && 2 * buckets < count)) return false;
  const [firsts, lasts] = [new Int32Array(buckets).fill(-1), new Int32Array(buckets).fill(-1)];
  // Ties are in the order of their indices.
  for (let index = 0; index < count; index++) {
    const bucket = ((centres[index] - low) * perUnit) | 0;
    if (firsts[bucket] < 0 || centres[index] < centres[firsts[bucket]]) firsts[bucket] = index;
    if (lasts[bucket] < 0 || centres[index] >= centres[lasts[bucket]]) lasts[bucket] = index;
  }
  gaps.fill(0, 0, count);
  for (let bucket = 1, before = lasts[0]; bucket < buckets; bucket++) {
    const first = firsts[bucket];
    if (first < 0) continue;
    gaps[first] = centres[first] - centres[before];
    gaps[before] = Math.max(gaps[before], gaps[first]);
    before = lasts[bucket];
  }
  return true;
}
