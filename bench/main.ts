import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { fileURLToPath } from 'node:url';

const SUFFIX = '.bench.ts';
const folder = fileURLToPath(new URL('.', import.meta.url));
const available = readdirSync(folder)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length))
  .sort();
const [name = 'interfaces', ...words] = process.argv.slice(2);

if (!available.includes(name)) {
  console.error(`There is no benchmark "${name}"; choose from ${available.join(', ')}.`);
  process.exit(2);
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(
  `Machine: ${cpus()[0].model}, ${availableParallelism()} cores, ${memory}, ${type()}, Node ${process.versions.node}.`,
  `Load at the start: ${loadavg()[0].toFixed(1)}.\n`,
);

const { status } = spawnSync(process.execPath, ['--import', 'tsx', `${folder}${name}${SUFFIX}`, ...words], {
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
