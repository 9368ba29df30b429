import { usePageEvent } from '../../../state/host.ts';

interface Clicker {
  forward(): void;
  back(): void;
  leave(): void;
}

const KEYS: Record<string, keyof Clicker | undefined> = {
  ArrowRight: 'forward',
  PageDown: 'forward',
  ArrowLeft: 'back',
  PageUp: 'back',
  Escape: 'leave',
};

/** Its keys count wherever the focus is. A slider that has it still moves with the up and down arrows. */
export function useClicker(clicker: Clicker | undefined): void {
  usePageEvent('keydown', (event) => {
    const { key, altKey, ctrlKey, metaKey, repeat } = event;
    const action = KEYS[key];
    if (!clicker || !action || altKey || ctrlKey || metaKey) return;
    // Escape closes what is open first.
    if (action === 'leave' && document.querySelector('dialog[open], [role="menu"], [role="dialog"]')) return;
    event.preventDefault();
    event.stopPropagation();
    if (!repeat) clicker[action]();
  });
}
