// The only script that is written out in the single file. It unpacks the others, and runs them as classic scripts
// from blob: addresses, since a file on disk and a notebook's frame allow no modules in workers.

/** What the build packs. */
export interface Pack {
  /** Each chunk as CommonJS, with the names of those that it may require. */
  chunks: Record<string, { code: string; needs: string[] }>;
  style: string;
  licences: string;
  /** The blank file, without the pack itself. */
  shell: string;
}

/** What this script hands to the page's, as the global `standalone`. */
export interface Unpacked {
  startWorker(entry: string): Worker;
  blank(): string;
  licences: string;
}

type Module = { exports: object };
type Chunk = (module: Module, exports: object, require: (name: string) => object) => void;

/** It is sent along as text, so it may use nothing from this file. */
function run(chunks: Record<string, Chunk>, entry: string): void {
  const modules: Record<string, Module> = {};
  const load = (path: string): object => {
    const name = path.replace('./', '');
    if (!modules[name]) {
      modules[name] = { exports: {} };
      chunks[name](modules[name], modules[name].exports, load);
    }
    return modules[name].exports;
  };
  load(entry);
}

function addressOf({ chunks }: Pack, entry: string): string {
  const names = new Set([entry]);
  for (const name of names) for (const needed of chunks[name].needs) names.add(needed);
  const table = [...names].flatMap((name) => [
    `"${name}"(module,exports,require){`,
    chunks[name].code,
    '\n},',
  ]);
  const parts = [`"use strict";(${run})({`, ...table, `},"${entry}")`];
  return URL.createObjectURL(new Blob(parts, { type: 'text/javascript;charset=utf-8' }));
}

function unpack(packed: string): Promise<Pack> {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'))).json();
}

async function boot(): Promise<void> {
  const packed = document.getElementById('parzen-code')?.textContent ?? '';
  const pack = await unpack(packed);
  const addresses: Record<string, string> = {};
  const standalone: Unpacked = {
    startWorker(entry) {
      addresses[entry] ??= addressOf(pack, entry);
      return new Worker(addresses[entry]);
    },
    blank: () => pack.shell.replace('id="parzen-code">', (opening) => opening + packed),
    licences: pack.licences,
  };
  Object.assign(window, { standalone });
  document.head.append(
    Object.assign(document.createElement('style'), { textContent: pack.style }),
    Object.assign(document.createElement('script'), { src: addressOf(pack, 'main.js') }),
  );
}

void boot();
