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

/** These have their own use for the arrows. A clicker sends PageDown and PageUp, which always count. */
const TAKES_ARROWS = '[role="slider"], select, textarea, input:not([type="radio"], [type="checkbox"])';

export function useClicker(clicker: Clicker | undefined): void {
  usePageEvent('keydown', (event) => {
    const { key, target, altKey, ctrlKey, metaKey, repeat } = event;
    const action = KEYS[key];
    if (!clicker || !action || altKey || ctrlKey || metaKey) return;
    if (document.querySelector('dialog[open], [role="menu"], [role="dialog"]')) return;
    if (key.startsWith('Arrow') && target instanceof Element && target.matches(TAKES_ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!repeat) clicker[action]();
  });
}
