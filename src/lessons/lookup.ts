import { InputError } from '../core/errors.ts';
import { parseJson } from '../experiment/file.ts';
import { LESSON_MODES, type ViewState } from '../experiment/view-state.ts';
import { textOf } from '../formats/bytes.ts';
import { fromFragment, toFragment } from '../formats/link/fragment.ts';
import { unmangled } from '../formats/link/in-messages.ts';
import { COURSE } from './course/course.ts';
import { type Lesson, parseLesson } from './lesson.ts';

const ADDRESS = /^#lesson\.(v\d+\.[\w-]*|[\w-]+)(?:\/([1-9]\d*))?(?:\/(present|notes|worksheet))?/;

/** Reads `#lesson.NAME/2/present`, as mail and chat programs hand it on. Undefined for the list, `#lessons`. */
export function lessonPositionOf(hash: string): ViewState['lesson'] {
  // Words may follow a name. Only a packed lesson is long enough to have been broken over lines.
  const [firstWord] = hash.split(/\s|%20|%0a/i);
  const [whole, first] = [hash, firstWord].map((text) => ADDRESS.exec(unmangled(text)));
  const [, id, part = '1', mode] = (first && COURSE.has(first[1]) ? first : whole) ?? [];
  if (!id) return undefined;
  return { id, stage: Number(part) - 1, mode: LESSON_MODES.find((known) => known === mode) };
}

/** A built-in lesson's id is its name. Any other lesson is packed into its id, so a link needs no server. */
export function writtenLesson(id: string): unknown {
  const builtIn = COURSE.get(id);
  if (builtIn) return builtIn;
  if (/^v\d+\./.test(id)) return fromFragment(`#${id}`);
  throw new InputError(`there is no lesson called "${id.slice(0, 40)}"; choose one under Lessons`);
}

export function lessonWithId(id: string): Lesson {
  return parseLesson(writtenLesson(id));
}

/** Checks a lesson file, and gives the id that opens it. */
export function idOfLessonFile(bytes: Uint8Array): string {
  const written = parseJson(textOf(bytes, '; save it again as UTF-8'));
  parseLesson(written);
  return toFragment(written).slice(1);
}
