import kernelSum from './kernel-sum.json' with { type: 'json' };

/** See kernel-sum.wat. */
type AddKernels = (sofar: number, floor: number, reach: number, ...bytes: number[]) => number;

// Every engine has them, though the language does not.
declare function atob(text: string): string;
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number }) => { buffer: ArrayBuffer };
  Instance: new (module: object, imports: object) => { exports: { addKernels: AddKernels } };
};

const CELLS_PER_PAGE = 16_384;
/** 4 MB, which costs nothing until it is written to. */
const FIRST_PAGES = 64;

/** `addKernels` takes a multiple of `BLOCK` kernels, and at most `MOST_KERNELS`, for which it uses the first cells. */
export const BLOCK = 16;
export const MOST_KERNELS = 1024;

function instantiate(module: object, pages: number): [AddKernels, Float32Array] {
  const memory = new WebAssembly.Memory({ initial: pages });
  const { exports } = new WebAssembly.Instance(module, { unit: { memory } });
  return [exports.addKernels, new Float32Array(memory.buffer)];
}

/** The WebAssembly code and its memory. All samplers share one, since an engine allows only so many memories. */
export class VectorUnit {
  addKernels: AddKernels;
  cells: Float32Array;
  /** Cells stay their owner's until this changes. */
  era = 0;
  private free = MOST_KERNELS;
  private readonly module = new WebAssembly.Module(
    Uint8Array.from(atob(kernelSum.base64), (letter) => letter.charCodeAt(0)),
  );

  constructor() {
    [this.addKernels, this.cells] = instantiate(this.module, FIRST_PAGES);
  }

  /** The first of `count` cells, all 0. None are given back: when they run out, a new era takes them from everyone. */
  allot(count: number): number {
    if (this.free + count > this.cells.length) {
      this.era++;
      this.free = MOST_KERNELS;
      // Room for several models. Growing the memory would detach its buffer, after which V8 slows every typed array.
      const pages = Math.ceil((MOST_KERNELS + 2 * count) / CELLS_PER_PAGE);
      if (pages * CELLS_PER_PAGE > this.cells.length)
        [this.addKernels, this.cells] = instantiate(this.module, pages);
    }
    const start = this.free;
    this.free += count;
    this.cells.fill(0, start, this.free);
    return start;
  }
}

let shared: VectorUnit | null | undefined;

/** Null where WebAssembly is forbidden, as by the security policy of a page that uses the library. */
export function vectorUnit(): VectorUnit | null {
  try {
    if (shared === undefined) shared = new VectorUnit();
  } catch {
    shared = null;
  }
  return shared;
}
