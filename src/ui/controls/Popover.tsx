import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useRef, useState } from 'react';
import { Button } from './buttons.tsx';
import { lazy } from './Lazy.tsx';
import type { MenuItem } from './Menu.tsx';

const Floating = lazy(() => import('./Floating.tsx'));

interface PopoverProps extends ComponentProps<'button'> {
  /** What the button shows. */
  face: ReactNode;
  /** The name of what opens. */
  label: string;
  side?: 'top' | 'right' | 'bottom';
}

/** The first field would otherwise be selected, and a phone would raise its keyboard. */
function focusCard(event: Event): void {
  event.preventDefault();
  if (event.target instanceof HTMLElement) event.target.focus();
}

/** A button that keeps rare controls one click away. The picture stays in view, and follows them. */
export function Popover({ face, label, side, children, ...button }: PopoverProps): ReactNode {
  const anchor = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  const onEscape = (event: KeyboardEvent): void => {
    // In a field with text that has not been taken, Escape goes back to the value.
    if (event.target instanceof Element && event.target.closest('[data-typing]')) event.preventDefault();
    else anchor.current?.focus();
  };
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
      {open && (
        <Floating
          className="popover stack"
          aria-label={label}
          side={side}
          align="end"
          anchor={anchor}
          onClose={() => setOpen(false)}
          onOpenAutoFocus={focusCard}
          onEscapeKeyDown={onEscape}
        >
          {children}
        </Floating>
      )}
    </>
  );
}

export function IconPopover({
  icon: Icon,
  ...popover
}: Omit<PopoverProps, 'face'> & { icon: LucideIcon }): ReactNode {
  const { label } = popover;
  return (
    <Popover
      className="icon-button"
      face={<Icon size={16} />}
      aria-label={label}
      title={label}
      {...popover}
    />
  );
}

/** A menu's items, for a popover that has fields as well. */
export function Actions({ items }: { items: MenuItem[] }): ReactNode {
  return (
    <div className="actions">
      {items.map(({ label, run, disabled }) => (
        <Button key={label} className="quiet" disabled={disabled} onClick={() => run()}>
          {label}
        </Button>
      ))}
    </div>
  );
}
