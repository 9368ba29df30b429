import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, parse, resolve } from 'node:path';
import type { Fingerprint } from '../../experiment/experiment.ts';
import { digestOf, type Identity } from '../run/identity.ts';
import { tell } from '../terminal.ts';
import { wordsOf } from './shell-words.ts';

/** A larger file is known by its size and by this much of its start. */
const READ_BYTES = 1 << 24;
const SCRIPT = /\.(py|ipynb|r|jl|[cm]?[jt]s|m|rb|pl|lua|go|(ba|z)?sh|bat|cmd|ps1)$/i;
/** People edit these, and programs seldom write them. */
const SETTINGS = /\.(ya?ml|toml|ini|cfg|conf|gin|jsonnet)$|(config|cfg|settings)[^\\/]*\.json$/i;
/** An upgrade of the language is no change of the script. */
const INTERPRETER =
  /(^|[\\/])(python|pypy|node|(ba|z)?sh|rscript|julia|java|perl|ruby|uv|env)[\d.]*(\.exe)?$/i;

/** Changes whenever the file is written. Undefined where there is no such file. */
function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.size} ${stats.mtimeNs}` : undefined;
  } catch {
    // Most words are not paths at all.
    return undefined;
  }
}

function contentOf(path: string): { digest: string; isScript: boolean } | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const { size } = statSync(path);
    const bytes = Buffer.alloc(Math.min(size, READ_BYTES));
    // Git gives the same file other line endings on Windows.
    const text = bytes.toString('latin1', 0, readSync(file, bytes)).replaceAll('\r\n', '\n');
    const digest = digestOf(size > READ_BYTES ? `${size} ${text}` : text);
    return { digest, isScript: SCRIPT.test(path) || text.startsWith('#!') };
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

const expanded = (word: string): string =>
  word
    .replace(/^~(?=[\\/])/, () => homedir())
    .replace(/\$\{?(\w+)\}?|%(\w+)%/g, (text, posix, windows) => process.env[posix ?? windows] ?? text);

interface NamedFile {
  /** Its place in the command, which stays the same when the checkout moves. */
  key: string;
  /** As the command spells it. */
  name: string;
  path: string;
  stamp?: string;
  content?: ReturnType<typeof contentOf>;
}

/** Every word that may name a file which the command reads, with the file that it would be. */
function candidatesIn(command: string): NamedFile[] {
  let folder = '.';
  let pythonPath = process.env.PYTHONPATH ?? '';
  return wordsOf(command).flatMap(({ text, before, program }, place): NamedFile[] => {
    if (before.endsWith('>') || program === 'tee' || INTERPRETER.test(text)) return [];
    const name = text.replace(/^[-+\w.]+=/, '');
    if (before === 'cd') folder = resolve(folder, expanded(name));
    if (text.startsWith('PYTHONPATH=')) pythonPath = name;
    const module = (before === '-m' ? name : /^-m(.+)/.exec(name)?.[1])?.replaceAll('.', '/');
    const roots = module ? ['.', ...pythonPath.split(delimiter).filter(Boolean), 'src'] : [];
    const modules = roots.flatMap((root) => [`${root}/${module}.py`, `${root}/${module}/__main__.py`]);
    const spellings = [name, ...modules, `${name}/__main__.py`];
    const paths = spellings.map((spelling) => resolve(folder, expanded(spelling)));
    const path = paths.find(stampOf) ?? paths[0];
    const stamp = stampOf(path);
    return [{ key: `word ${place}`, name, path, stamp, content: stamp ? contentOf(path) : undefined }];
  });
}

/** The files that a command names. Those that it writes are told from those that it reads by watching them. */
export class NamedFiles {
  private readonly files: NamedFile[];
  private edited?: string;

  /** `ours` are the plan and the study, which change without changing the objective. */
  constructor(
    readonly command: string,
    ours: readonly string[],
  ) {
    this.files = candidatesIn(command).filter(({ path }) => !ours.some((one) => resolve(one) === path));
  }

  get identity(): Identity {
    const { command, files } = this;
    // Absolute paths move with the checkout.
    const scripts = files.filter(({ content }) => content?.isScript).map(({ path }) => dirname(path));
    const movable = [...scripts, process.cwd()]
      .filter((folder) => folder !== parse(folder).root)
      .sort((a, b) => b.length - a.length)
      .reduce((text, folder) => text.replaceAll(folder, '.'), command.trim());
    const parts = files.flatMap(({ key, content }) => (content ? [[key, content.digest]] : []));
    return {
      name: command,
      movableName: movable,
      fingerprint: { method: 'files', parts: Object.fromEntries(parts) },
      labelOf: (part) => files.find(({ key }) => key === part)?.name ?? part,
    };
  }

  /**
   * Marks the files that have been written since the run began as outputs, in the study's own `fingerprint`. Gives
   * the name of a script or of settings that have been edited, unless the user `insists` that the command still
   * measures the same.
   */
  check(fingerprint?: Fingerprint, insists = false): string | undefined {
    const parts = fingerprint?.parts ?? {};
    for (const file of this.files.filter(({ key }) => parts[key] !== null)) {
      const stamp = stampOf(file.path);
      if (stamp === file.stamp) continue;
      file.stamp = stamp;
      const isInput = file.content && (file.content.isScript || (!insists && SETTINGS.test(file.path)));
      if (!isInput) {
        if (file.content)
          tell(`  ${file.name} has changed, so it is taken for an output and no longer checked.`);
        parts[file.key] = null;
        continue;
      }
      // An editor may take the file away for a moment as it saves.
      const digest = contentOf(file.path)?.digest ?? parts[file.key];
      if (digest === parts[file.key]) continue;
      if (insists) parts[file.key] = digest;
      else this.edited = file.name;
    }
    return this.edited;
  }
}
