// The known mistakes in ranges that have not run yet. Once they have, the Study view weighs them against the trials.

import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { createStore } from 'zustand';
import { withFixes } from '../../../analysis/findings/apply.ts';
import type { Finding } from '../../../analysis/findings/finding.ts';
import { suspectRanges } from '../../../analysis/findings/suspects/suspect-range.ts';
import { counted } from '../../../core/format.ts';
import { perObject } from '../../../core/records.ts';
import type { Use } from '../../../core/space/library-rules.ts';
import { stepReached } from '../../../experiment/edits.ts';
import { tryEdit } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { Popover } from '../../controls/Popover.tsx';
import { hookFor, useDoc, useExperiment, useWorkspace } from '../../state/hooks.ts';
import './suspects.css';

/** What the user has told us about one document, beyond its ranges. */
interface Told {
  uses?: ReadonlyMap<string, Use>;
  dismissed?: string[];
}

const toldOf = perObject((_: Workspace) => createStore<Record<string, Told>>(() => ({})));
const useTold = hookFor(toldOf);

function tell(workspace: Workspace, more: (told: Told) => Told): void {
  const { id } = workspace.doc.getState();
  toldOf(workspace).setState((all) => ({ [id]: { ...all[id], ...more(all[id] ?? {}) } }));
}

/** The pasted code still says which library it is, and what it sets, after its dialog has closed. */
export const rememberUses = (workspace: Workspace, uses: ReadonlyMap<string, Use>): void =>
  tell(workspace, (told) => ({ uses: new Map([...(told.uses ?? []), ...uses]) }));

const topicOf = (finding: Finding): string =>
  JSON.stringify([finding.parameter, 'rule' in finding && finding.rule]);

function useSuspects(): Finding[] {
  const id = useDoc((state) => state.id);
  const told = useTold((all) => all[id]);
  const plan = useExperiment();
  return useMemo(
    () =>
      suspectRanges(plan, undefined, told?.uses).filter(
        (finding) =>
          finding.step > stepReached(plan) &&
          finding.evidence.trials.length === 0 &&
          !told?.dismissed?.includes(topicOf(finding)),
      ),
    [plan, told],
  );
}

export function SuspectList({
  findings,
  actions,
}: {
  findings: Finding[];
  actions(finding: Finding): ReactNode;
}): ReactNode {
  return (
    <ul className="suspects bare-list" aria-label="Likely mistakes">
      {findings.map((finding) => (
        <li key={finding.message}>
          <p>{finding.message}</p>
          <div className="row">{actions(finding)}</div>
          {finding.mend?.caution && <p className="note">{finding.mend.caution}</p>}
        </li>
      ))}
    </ul>
  );
}

/** Where there is little room, it is `folded` into one button. */
export default function Suspects({ folded = false }: { folded?: boolean }): ReactNode {
  const workspace = useWorkspace();
  const findings = useSuspects();
  if (findings.length === 0) return null;
  const apply = (finding: Finding): void =>
    tryEdit(workspace, (experiment) => withFixes(experiment, [finding]), {
      name: 'the fix',
      says: () => `Applied the fix: ${finding.mend?.label}.`,
    });
  const dismiss = (finding: Finding): void =>
    tell(workspace, ({ dismissed = [] }) => ({ dismissed: [...dismissed, topicOf(finding)] }));
  const list = (
    <SuspectList
      findings={findings}
      actions={(finding) => (
        <>
          {finding.mend && (
            <Button className="small" onClick={() => apply(finding)}>
              {finding.mend.label}
            </Button>
          )}
          <Button className="small quiet" onClick={() => dismiss(finding)}>
            Leave it
          </Button>
        </>
      )}
    />
  );
  if (!folded) return list;
  const face = (
    <>
      <TriangleAlert size={16} aria-hidden /> {counted(findings.length, 'likely mistake')}
    </>
  );
  return (
    <Popover className="suspects-button small" label="Before you run" face={face}>
      {list}
    </Popover>
  );
}
