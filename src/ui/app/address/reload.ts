// When the address is rewritten while a reload is under way, Chromium gives the new page the old address and no
// history state. The page would then show what it had a moment before.

const KEY = 'parzen-history-state';

export function keepHistoryState(): void {
  try {
    const kept = sessionStorage.getItem(KEY);
    const isReload = performance
      .getEntriesByType('navigation')
      .some((entry) => 'type' in entry && entry.type === 'reload');
    if (kept && isReload && history.state === null) history.replaceState(JSON.parse(kept), '');
    addEventListener('pagehide', () => sessionStorage.setItem(KEY, JSON.stringify(history.state)));
  } catch {
    // Storage is blocked, and there is still the address.
  }
}
