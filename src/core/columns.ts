type Column = Float64Array | Int32Array;
type Kind<C extends Column> = new (length: number) => C;

const roomFor = (length: number): number => 2 * length + 32;

/** The column itself if it has `length` entries, or else a copy with room for them and some more. */
export function withRoom<C extends Column>(column: C, length: number, Kind: Kind<C>): C {
  if (length <= column.length) return column;
  const larger = new Kind(roomFor(length));
  larger.set(column);
  return larger;
}

/** Working space that all callers share. What it holds lasts until the next call. */
export function scratch<C extends Column>(Kind: Kind<C>): (length: number) => C {
  let column = new Kind(0);
  return (length) => {
    if (length > column.length) column = new Kind(roomFor(length));
    return column;
  };
}
