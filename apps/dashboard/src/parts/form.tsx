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

interface FormProps {
  action: string;
  mutation: { mutate(values: object): void; isPending: boolean; error: Error | null };
  children: ReactNode;
}

/** Sends its fields' values, by name, to a mutation, and shows its failure. */
export function Form({ action, mutation, children }: FormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        mutation.mutate(Object.fromEntries(new FormData(event.currentTarget)));
      }}
    >
      {children}
      <Problem error={mutation.error} />
      <button type="submit" className="primary" disabled={mutation.isPending}>
        {action}
      </button>
    </form>
  );
}
