import { type ReactNode, useState } from 'react';
import { MOST_STUDIES } from '../../../analysis/compare/comparison.ts';
import type { StudySummary } from '../../../formats/optuna/stored-study.ts';
import { sizeAndBest } from '../../../formats/optuna/study-list.ts';
import { Button } from '../../controls/buttons.tsx';
import { useDoc } from '../../state/hooks.ts';
import './study-list.css';

interface StudyListProps {
  studies: StudySummary[];
  /** A study that has no trials yet can be chosen too. */
  mayGrow?: boolean;
  onChoose(index: number): void;
  onCompare(indices: number[]): void;
}

export function StudyList({ studies, mayGrow, onChoose, onCompare }: StudyListProps): ReactNode {
  const [ticked, setTicked] = useState<number[]>([]);
  const least = useDoc(({ viewState }) => (viewState.view === 'compare' ? 1 : 2));
  const toggle = (index: number): void =>
    setTicked(ticked.includes(index) ? ticked.filter((other) => other !== index) : [...ticked, index]);
  return (
    <>
      <ul className="bare-list study-list">
        {studies.map((study, index) => {
          const { name, trials, copiedFrom } = study;
          const parent = studies.findIndex((other) => other.name === copiedFrom && other.trials > 0);
          const isTicked = ticked.includes(index);
          return (
            <li key={name}>
              <label className="study-tick">
                <input
                  type="checkbox"
                  aria-label={`Compare ${name}`}
                  checked={isTicked}
                  disabled={trials === 0 || (!isTicked && ticked.length >= MOST_STUDIES)}
                  onChange={() => toggle(index)}
                />
              </label>
              <Button
                className="study-choice"
                disabled={trials === 0 && !mayGrow}
                onClick={() => onChoose(index)}
              >
                <span>{name}</span> <span className="note">{sizeAndBest(study)}</span>
              </Button>
              {parent >= 0 && trials > 0 && (
                <Button className="link study-parent" onClick={() => onCompare([parent, index])}>
                  Compare with its parent, {copiedFrom}
                </Button>
              )}
            </li>
          );
        })}
      </ul>
      <div className="row dialog-actions">
        <Button className="primary" disabled={ticked.length < least} onClick={() => onCompare(ticked)}>
          Compare
        </Button>
        <p className="note">Tick two to six studies to see them side by side.</p>
      </div>
    </>
  );
}
