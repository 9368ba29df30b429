import { toJson } from '../../../core/format.ts';
import { lessonWithId, writtenLesson } from '../../../lessons/lookup.ts';
import { download } from '../../../workspace/persist/download.ts';

/** As its author wrote it, to be changed and opened again. */
export function downloadLesson(id: string): void {
  const { title, stages } = lessonWithId(id);
  download({ ...stages[0].experiment, title }, 'lesson.json', `${toJson(writtenLesson(id), 2)}\n`);
}
