// Turns kernel-sum.wat into the bytes that the samplers load.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import wabt from 'wabt';

const folder = new URL('../src/core/samplers/tpe/fast/', import.meta.url);

export async function assembled(): Promise<string> {
  const module = (await wabt()).parseWat('kernel-sum.wat', readFileSync(new URL('kernel-sum.wat', folder)));
  module.validate();
  return Buffer.from(module.toBinary({}).buffer).toString('base64');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const json = JSON.stringify({ base64: await assembled() }, null, 2);
  writeFileSync(new URL('kernel-sum.json', folder), `${json}\n`);
}
