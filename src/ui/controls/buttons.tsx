import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

/** Unlike a plain `<button>`, it does not send the form that it stands in. */
export const Button = (props: ComponentProps<'button'>): ReactNode => <button type="button" {...props} />;

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className = '', ...button }: IconButtonProps): ReactNode {
  return (
    <Button className={`icon-button ${className}`} aria-label={label} title={label} {...button}>
      <Icon size={16} />
    </Button>
  );
}
