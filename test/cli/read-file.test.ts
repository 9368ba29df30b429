import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { readText } from '../../src/cli/read-file.ts';
import { LIMITS } from '../../src/core/limits.ts';
import { IS_WINDOWS, scratchFile, scratchFolder } from '../support/cli.ts';

beforeEach(() => void vi.spyOn(LIMITS, 'fileBytes', 'get').mockReturnValue(4));

function pipeOf(text) {
  const path = join(scratchFolder(), 'pipe');
  execFileSync('mkfifo', [path]);
  void writeFile(path, text);
  return path;
}

describe.each([['a file', (text) => scratchFile('file', text)], ...(IS_WINDOWS ? [] : [['a pipe', pipeOf]])])(
  '%s',
  (_, sourceOf) => {
    test('is read up to the size limit, and refused past it', async () => {
      expect(await readText(sourceOf('four'))).toBe('four');
      await expect(readText(sourceOf('four!'))).rejects.toThrow(/over the limit/);
    });
  },
);
