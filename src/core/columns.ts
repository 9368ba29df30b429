type Column = Float64Array | Int32Array;
type Kind<C extends Column> = new (length: number) => C;

const withSlack = (length: number): number => length + (length >> 4) + 32;

/** A short column grows trial by trial, and a long one is more often fitted once and looked at. */
const roomFor = (length: number): number => (length < 4096 ? 2 * length + 32 : withSlack(length));

let lender: ColumnPool | undefined;

/**
 * Long columns that one piece of work after another may use. An engine collects them too late: explaining one
 * decision after another in a large study would hold several times the memory that one needs.
 */
export class ColumnPool {
  private length = 0;
  private columns: Column[] = [];
  private free: Column[] = [];

  /** Runs `work`, which has at most `length` trials. Whatever the last work made must not be read again. */
  lend<T>(length: number, work: () => T): T {
    if (length >= this.length || 2 * withSlack(length) < this.length)
      [this.length, this.columns] = [withSlack(length), []];
    this.free = [...this.columns];
    lender = this;
    try {
      return work();
    } finally {
      lender = undefined;
    }
  }

  take<C extends Column>(length: number, Kind: Kind<C>): C | undefined {
    // A short column is cheap to make and to collect.
    if (16 * length < this.length || length > this.length) return undefined;
    const index = this.free.findIndex((column) => column instanceof Kind);
    const [used] = index < 0 ? [] : this.free.splice(index, 1);
    const column = used instanceof Kind ? used : new Kind(this.length);
    if (used) column.fill(0);
    else this.columns.push(column);
    return column;
  }
}

/** The column itself if it has `length` entries, or else a copy with room for them and some more. */
export function withRoom<C extends Column>(column: C, length: number, Kind: Kind<C>): C {
  if (length <= column.length) return column;
  const larger = lender?.take(length, Kind) ?? new Kind(roomFor(length));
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
