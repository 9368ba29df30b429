/** The column itself if it has `length` entries, or else a copy with room for them and some more. */
export function withRoom<Column extends Float64Array | Int32Array>(
  column: Column,
  length: number,
  Kind: new (length: number) => Column,
): Column {
  if (length <= column.length) return column;
  // A small column grows trial by trial, and a large one is more often fitted once and looked at.
  const larger = new Kind(length + (length < 4096 ? length : length >> 4) + 32);
  larger.set(column);
  return larger;
}
