// The playground as one HTML file. The build makes it blank (scripts/vite/standalone.ts), and a study is put in here.

import { base64 } from '@scure/base';
import { deflateSync, strFromU8, strToU8 } from 'fflate';
import { InputError } from '../core/errors.ts';
import { toJson } from '../core/format.ts';
import { LIMITS } from '../core/limits.ts';
import { readJson } from '../core/space/value.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { experimentFromJson, experimentToJson } from '../experiment/file.ts';
import { type ViewState, viewStateSchema } from '../experiment/view-state.ts';
import { inflate } from './link/fragment.ts';

/** Beside the site's index.html. */
export const BLANK_FILE = 'standalone.html';

/** Base64 cannot end an element or begin a comment, so the user's text needs no escaping here. */
const SLOT = /(<script type="text\/plain" id="parzen-study">)([^<]*)/;

export interface Contents {
  /** Absent while the study that `show` follows has no trials. */
  experiment?: Experiment;
  viewState: ViewState;
  /** The copy of the site that links made in the file lead to. */
  page?: string;
  /** The studies that `show` compares, each summarised as JSON. */
  compared?: string[];
}

export function withContents(blank: string, { experiment, viewState, page, compared }: Contents): string {
  if (!SLOT.test(blank)) throw new InputError(`${BLANK_FILE} is missing from this copy of the playground`);
  const text = `${toJson({ place: viewState, page, compared })}\n${experiment ? experimentToJson(experiment) : ''}`;
  return blank.replace(SLOT, (_slot, opening) => opening + base64.encode(deflateSync(strToU8(text))));
}

/** What `unpackContents` takes, if the text is such a file. */
export const packedIn = (html: string): string | undefined => SLOT.exec(html)?.[2] || undefined;

export function unpackContents(packed: string): Contents {
  try {
    const bytes = inflate(base64.decode(packed), LIMITS.fileBytes, 'the study in this file is too large');
    const text = strFromU8(bytes);
    const end = text.indexOf('\n');
    const { place, page, compared } = readJson(text.slice(0, end)) as Record<string, unknown>;
    return {
      experiment: end + 1 < text.length ? experimentFromJson(text.slice(end + 1)) : undefined,
      viewState: viewStateSchema.parse(place),
      page: typeof page === 'string' && /^https?:\/\/[^\s"<>]+$/.test(page) ? page : undefined,
      compared: Array.isArray(compared) ? compared.map(String) : undefined,
    };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError('the study in this file is damaged; ask for the file again');
  }
}
