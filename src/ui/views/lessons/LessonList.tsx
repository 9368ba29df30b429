import { CircleCheck, Download, FolderOpen, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { mapValues } from '../../../core/records.ts';
import { lessonFragment } from '../../../experiment/view-state.ts';
import type { Thumbnail } from '../../../explain/thumbnail.ts';
import { CORE, COURSE, PRACTICE } from '../../../lessons/course/course.ts';
import { notify } from '../../../workspace/notices.ts';
import { hasSaving } from '../../../workspace/persist/saving.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { FileInput, ProblemText } from '../../controls/Field.tsx';
import { Menu } from '../../controls/Menu.tsx';
import { KeptThumbnail } from '../../panels/Thumbnail.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { downloadLesson, openLessonFile } from './navigation.ts';
import {
  type Listing,
  notebookOf,
  notesIn,
  putNotes,
  putOwnLesson,
  useNotebook,
  useOwnLessons,
} from './notes.ts';
import { DRILLS, putScores, scoresOf, scoreText, useScores } from './practice/scores.ts';

function ForTeachers(): ReactNode {
  const workspace = useWorkspace();
  const picker = useRef<HTMLInputElement>(null);
  return (
    <section className="stack lesson-teachers">
      <h2 className="headline">For teachers</h2>
      <p>
        In any lesson, <strong>Present</strong> suits a projector and a clicker, and <strong>Notes</strong>{' '}
        prints it, or a worksheet without the answers.
      </p>
      <p>
        A lesson is one JSON file. Download one of these, change its words or its experiment, and open it
        here. It is then listed on this page, and its link holds the whole lesson, so there is nothing to
        host.
      </p>
      <div className="row">
        <Menu
          trigger={
            <Button>
              <Download size={16} /> Download a template
            </Button>
          }
          items={[...COURSE].map(([id, { title }]) => ({ label: title, run: () => downloadLesson(id) }))}
        />
        <Button onClick={() => picker.current?.click()}>
          <FolderOpen size={16} /> Open a lesson file
        </Button>
        <FileInput ref={picker} onFiles={([file]) => openLessonFile(workspace, file)} />
      </div>
    </section>
  );
}

const coverOf = (workspace: Workspace, id: string): Promise<Thumbnail> =>
  workspace.workers.lessons.call((api) => api.coverOf(id));

interface CardProps extends Omit<Listing, 'parts'> {
  href: string;
  number?: number;
  /** How far the learner has got. */
  children: ReactNode;
}

function Card({ id, href, number, title, summary, children }: CardProps): ReactNode {
  return (
    <a className="lesson-card" href={href}>
      <KeptThumbnail id={id} make={coverOf} />
      <span className="lesson-card-title">
        {number && <span className="lesson-number">{number}</span>} <strong>{title}</strong> {children}
      </span>
      <span className="note">{summary}</span>
    </a>
  );
}

function LessonCard({ parts, ...card }: Listing & { number?: number }): ReactNode {
  const notebook = useNotebook((all) => all);
  const { id } = card;
  const left = [...Array(parts).keys()].filter((stage) => !notesIn(notebook, { id, stage }).finished);
  return (
    <Card {...card} href={lessonFragment({ id, stage: left.at(0) ?? 0 })}>
      {left.length === 0 && <CircleCheck className="text-fresh" size={18} role="img" aria-label="finished" />}
      {left.length > 0 && left.length < parts && (
        <span className="note text-fresh">
          {parts - left.length} of {parts} done
        </span>
      )}
    </Card>
  );
}

function Course({ core }: { core: boolean }): ReactNode {
  return (
    <ul className={core ? 'bare-list lesson-cards lesson-core' : 'bare-list lesson-cards'}>
      {[...COURSE].map(
        ([id, { title, summary, stages }], index) =>
          CORE.includes(id) === core && (
            <li key={id}>
              <LessonCard id={id} title={title} summary={summary} parts={stages.length} number={index + 1} />
            </li>
          ),
      )}
    </ul>
  );
}

function OwnLessons(): ReactNode {
  const workspace = useWorkspace();
  const listings = Object.values(useOwnLessons((all) => all)).filter((listing) => listing !== undefined);
  const remove = (listing: Listing): void => {
    putOwnLesson(workspace, listing.title);
    const run = (): void => putOwnLesson(workspace, listing.title, listing);
    notify(workspace, `“${listing.title}” is off the list.`, { action: { label: 'Undo', run } });
  };
  if (listings.length === 0) return null;
  return (
    <section className="stack">
      <h2 className="headline">Your lessons</h2>
      <ul className="bare-list lesson-cards">
        {listings
          .sort((a, b) => a.title.localeCompare(b.title))
          .map((listing) => (
            <li key={listing.title}>
              <LessonCard {...listing} />
              <IconButton
                icon={X}
                label={`Take “${listing.title}” off the list`}
                onClick={() => remove(listing)}
              />
            </li>
          ))}
      </ul>
    </section>
  );
}

function forgetProgress(workspace: Workspace): void {
  const [notebook, scores] = [notebookOf(workspace).getState(), scoresOf(workspace).getState()];
  const blank = mapValues(notebook, () => undefined);
  putNotes(workspace, blank);
  putScores(workspace, {});
  const run = (): void => {
    putNotes(workspace, notebook);
    putScores(workspace, scores);
  };
  notify(workspace, 'Your answers and scores are forgotten.', { action: { label: 'Undo', run } });
}

export function LessonList({ problem }: { problem?: string }): ReactNode {
  const workspace = useWorkspace();
  const scores = useScores((all) => all);
  const hasNotes = useNotebook((notebook) => Object.values(notebook).some(Boolean));
  return (
    <div className="lesson-list">
      <ProblemText problem={problem} />
      <OwnLessons />
      <section className="stack">
        <h2 className="result">TPE in twenty minutes</h2>
        <p className="lesson-lede">
          Six short lessons on how hyperparameter search works. In each you predict, try it on the real
          sampler, and read why. Your own experiment waits for you.
        </p>
        <Course core />
      </section>
      <section className="stack">
        <h2 className="headline">Going further</h2>
        <Course core={false} />
      </section>
      <section className="stack">
        <h2 className="headline">Practice</h2>
        <ul className="bare-list lesson-cards">
          {DRILLS.map(({ kind, title, summary }, stage) => (
            <li key={kind}>
              <Card
                id={`${PRACTICE}/${kind}`}
                href={lessonFragment({ id: PRACTICE, stage })}
                title={title}
                summary={summary}
              >
                <span className="note">{scoreText(scores[kind])}</span>
              </Card>
            </li>
          ))}
        </ul>
      </section>
      {(hasNotes || Object.keys(scores).length > 0) && (
        <p className="note">
          {hasSaving(workspace) && 'Your progress is kept in this browser. '}
          <Button className="link" onClick={() => forgetProgress(workspace)}>
            Forget my progress
          </Button>
        </p>
      )}
      <ForTeachers />
    </div>
  );
}
