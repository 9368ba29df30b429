import type { ReactNode } from 'react';
import { counted } from '../../../core/format.ts';
import type { StudySummary } from '../../../formats/optuna/stored-study.ts';
import { Button } from '../../controls/buttons.tsx';

interface StudyListProps {
  studies: StudySummary[];
  /** A study that has no trials yet can be chosen too. */
  mayGrow?: boolean;
  onChoose(index: number): void;
}

export function StudyList({ studies, mayGrow, onChoose }: StudyListProps): ReactNode {
  return (
    <ul className="bare-list study-list">
      {studies.map(({ name, trials }, index) => (
        <li key={name}>
          <Button
            className="study-choice"
            disabled={trials === 0 && !mayGrow}
            onClick={() => onChoose(index)}
          >
            <span>{name}</span> <span className="note">{counted(trials, 'trial')}</span>
          </Button>
        </li>
      ))}
    </ul>
  );
}
