import { type ComponentProps, lazy, type ReactNode, useRef, useState } from 'react';
import { Button } from './buttons.tsx';
import { Lazy } from './Lazy.tsx';

const Floating = lazy(() => import('./Floating.tsx'));

interface PopoverProps extends ComponentProps<'button'> {
  /** What the button shows. */
  face: ReactNode;
  /** The name of what opens. */
  label: string;
  side?: 'top' | 'right' | 'bottom';
}

/** A button that keeps rare controls one click away. The picture stays in view, and follows them. */
export function Popover({ face, label, side, children, ...button }: PopoverProps): ReactNode {
  const anchor = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        ref={anchor}
        aria-haspopup="dialog"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        {...button}
      >
        {face}
      </Button>
      <Lazy>
        {open && (
          <Floating
            className="popover stack"
            aria-label={label}
            side={side}
            align="start"
            anchor={anchor}
            onClose={() => setOpen(false)}
            onEscapeKeyDown={() => anchor.current?.focus()}
          >
            {children}
          </Floating>
        )}
      </Lazy>
    </>
  );
}
