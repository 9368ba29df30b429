import type { Workspace } from './workspace.ts';

export interface Notice {
  /** A new notice replaces the one with the same id. */
  id: string;
  text: string;
  /** `info` also goes away by itself. */
  tone: 'info' | 'warning' | 'error';
  /** What ends it: the next edit, another experiment, or only being dismissed. */
  until: 'edit' | 'opening' | 'dismissed';
  action?: { label: string; run(): void };
}

const INFO_MS = 8000;

export function dismissWhere(workspace: Workspace, matches: (notice: Notice) => boolean): void {
  const { notices } = workspace.notices.getState();
  if (notices.some(matches)) workspace.notices.setState({ notices: notices.filter((one) => !matches(one)) });
}

export function dismiss(workspace: Workspace, id: string): void {
  dismissWhere(workspace, (notice) => notice.id === id);
}

export function notify(
  workspace: Workspace,
  text: string,
  options: Partial<Omit<Notice, 'text'>> = {},
): void {
  const notice: Notice = { id: text, text, tone: 'info', until: 'edit', ...options };
  dismiss(workspace, notice.id);
  workspace.notices.setState(({ notices }) => ({ notices: [...notices, notice] }));
  if (notice.tone === 'info') setTimeout(() => dismissWhere(workspace, (other) => other === notice), INFO_MS);
}
