import { type ComponentProps, type ReactNode, useId } from 'react';
import { Problem } from './states.tsx';

type FieldProps = ComponentProps<'input'> & { label: string; hint?: string };

export function Field({ label, hint, ...input }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input id={id} required aria-describedby={hint && `${id}-hint`} {...input} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type SelectProps = ComponentProps<'select'> & { label: string; options: Record<string, string> };

export function Select({ label, options, ...select }: SelectProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} {...select}>
        {Object.entries(options).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}

export type Values = Record<string, string | undefined>;

export function valuesOf(form: HTMLFormElement): Values {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

interface FormProps {
  action: string;
  mutation: { mutate(values: Values): void; isPending: boolean; error: Error | null };
  children: ReactNode;
  /** Another button, to stand beside the one that sends. */
  beside?: ReactNode;
}

/** Sends its fields' values, by name, to a mutation, and shows its failure. */
export function Form({ action, mutation, children, beside }: FormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        mutation.mutate(valuesOf(event.currentTarget));
      }}
    >
      {children}
      <Problem error={mutation.error} />
      <div className="actions">
        {beside}
        <button type="submit" className="primary" disabled={mutation.isPending}>
          {action}
        </button>
      </div>
    </form>
  );
}
