import { CircleCheck, Download, FolderOpen, Target } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { mapValues } from '../../../core/records.ts';
import { lessonFragment } from '../../../experiment/view-state.ts';
import { CORE, COURSE, PRACTICE } from '../../../lessons/course/course.ts';
import { notify } from '../../../workspace/notices.ts';
import { hasSaving } from '../../../workspace/persist/saving.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { FileInput, ProblemText } from '../../controls/Field.tsx';
import { Menu } from '../../controls/Menu.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { downloadLesson, openLessonFile } from './navigation.ts';
import { notebookOf, notesIn, putNotes, useNotebook } from './notes.ts';
import { DRILLS, putScores, scoresOf, scoreText, useScores } from './practice/scores.ts';

function ForTeachers(): ReactNode {
  const workspace = useWorkspace();
  const picker = useRef<HTMLInputElement>(null);
  return (
    <Panel title="For teachers">
      <p>
        In any lesson, <strong>Present</strong> suits a projector and a clicker, and <strong>Notes</strong>{' '}
        prints it.
      </p>
      <p>
        A lesson is one JSON file. Download one of these, change its words or its experiment, and open it
        here. Its link then holds the whole lesson, so there is nothing to host.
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
    </Panel>
  );
}

function Cards({ ids }: { ids: string[] }): ReactNode {
  const notebook = useNotebook((all) => all);
  return (
    <ul className="bare-list lesson-cards">
      {[...COURSE].map(([id, { title, summary, stages }], index) => {
        const left = [...stages.keys()].filter((stage) => !notesIn(notebook, { id, stage }).finished);
        return (
          ids.includes(id) && (
            <li key={id}>
              <a className="panel lesson-card" href={lessonFragment({ id, stage: left.at(0) ?? 0 })}>
                <span className="lesson-number">{index + 1}</span>
                <strong>{title}</strong>
                {left.length === 0 && (
                  <CircleCheck className="text-fresh" size={18} role="img" aria-label="finished" />
                )}
                {left.length > 0 && left.length < stages.length && (
                  <span className="note">
                    {stages.length - left.length} of {stages.length} done
                  </span>
                )}
                <span className="lesson-summary">{summary}</span>
              </a>
            </li>
          )
        );
      })}
    </ul>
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
      <header className="stack">
        <h2>TPE in twenty minutes</h2>
        <p>
          The <strong>core path</strong>: six short lessons on how hyperparameter search works. In each you
          predict, try it on the real sampler, and read why. Your own experiment waits for you.
        </p>
        <ProblemText problem={problem} />
      </header>
      <Cards ids={CORE} />
      <h2>Going further</h2>
      <Cards ids={[...COURSE.keys()].filter((id) => !CORE.includes(id))} />
      <h2>Practice</h2>
      <ul className="bare-list lesson-cards">
        {DRILLS.map(({ kind, title, summary }, stage) => (
          <li key={kind}>
            <a className="panel lesson-card" href={lessonFragment({ id: PRACTICE, stage })}>
              <span className="lesson-number">
                <Target size={18} />
              </span>
              <strong>{title}</strong>
              <span className="note">{scoreText(scores[kind])}</span>
              <span className="lesson-summary">{summary}</span>
            </a>
          </li>
        ))}
      </ul>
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
