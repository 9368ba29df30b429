import type { ReactNode } from 'react';
import { LEVELS, REPEATS } from '../../../objectives/table/catalogue.ts';

/** What the table of trained networks is, for inside a panel. */
export default function TablePanel(): ReactNode {
  return (
    <div className="stack">
      <p className="note">
        62,208 two-layer networks were each trained {REPEATS} times to predict protein structure. A trial
        looks up one training’s validation error. <strong>Numbers here are levels</strong>, counted from 0.
      </p>
      <details>
        <summary>What the levels stand for</summary>
        {Object.entries(LEVELS).map(
          ([name, levels]) =>
            typeof levels[0] === 'number' && (
              <p key={name} className="note">
                <code>{name}</code> {levels.map((level, index) => `${index}\u00a0→\u00a0${level}`).join(', ')}
              </p>
            ),
        )}
      </details>
      <p className="note">
        Data: HPOLib,{' '}
        <a href="https://arxiv.org/abs/1905.04970" target="_blank" rel="noreferrer">
          Klein and Hutter 2019
        </a>
        ,{' '}
        <a href="licences.txt" target="_blank" rel="noreferrer">
          BSD-3-Clause
        </a>
        .
      </p>
    </div>
  );
}
