import { useEffect, useState } from 'react';

/** Whether the element is on the screen, or within `margin` pixels of it. Undefined until the browser has said. */
export function useInView(element: HTMLElement | null, margin = 0): boolean | undefined {
  const [inView, setInView] = useState<boolean>();
  useEffect(() => {
    if (!element) return;
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting), {
      rootMargin: `${margin}px`,
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [element, margin]);
  return inView;
}
