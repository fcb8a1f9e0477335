import { type LucideIcon, Upload } from 'lucide-react';
import { type ComponentProps, useRef } from 'react';

type IconButtonProps = ComponentProps<'button'> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, ...button }: IconButtonProps) {
  return (
    <button type="button" className="plain" title={label} aria-label={label} {...button}>
      <Icon size={17} />
    </button>
  );
}

type FileButtonProps = ComponentProps<'button'> & {
  accept: string;
  multiple?: boolean;
  onFiles(files: [File, ...File[]]): void;
};

export function FileButton({ accept, multiple, onFiles, children, ...button }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" {...button} onClick={() => input.current?.click()}>
        <Upload size={16} /> {children}
      </button>
      <input
        ref={input}
        type="file"
        accept={accept}
        multiple={multiple}
        hidden
        onChange={({ target }) => {
          const [first, ...others] = target.files ?? [];
          if (first) {
            onFiles([first, ...others]);
          }
          target.value = '';
        }}
      />
    </>
  );
}
