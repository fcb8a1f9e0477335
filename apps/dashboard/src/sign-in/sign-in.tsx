import { type Caller, MIN_PASSWORD_LENGTH } from '@banksman/domain';
import { useMutation } from '@tanstack/react-query';
import { Link, useLocation } from 'wouter';
import { Field, Form } from '../parts/form.tsx';
import { setCaller } from '../server/queries.ts';
import { request } from '../server/request.ts';
import './sign-in.css';

/** Signs in; or, at the link that `banksman start` prints, creates the first admin. */
export function SignIn() {
  const [location] = useLocation();
  const isSetup = location === '/setup';
  const signIn = useMutation({
    mutationFn: (values: object) =>
      isSetup
        ? request<Caller>('POST', '/auth/setup', {
            ...values,
            token: window.location.hash.slice(1),
          })
        : request<Caller>('POST', '/auth/login', values),
    onSuccess: setCaller,
  });
  return (
    <main className="sign-in">
      <span className="brand">
        <img src="/mark.svg" alt="" width={32} height={32} /> Banksman
      </span>
      <section className="panel">
        <h1>{isSetup ? 'Create the first admin' : 'Sign in'}</h1>
        <Form action={isSetup ? 'Create admin' : 'Sign in'} mutation={signIn}>
          <Field label="Name" name="name" autoComplete="username" autoFocus />
          <Field
            label="Password"
            name="password"
            type="password"
            autoComplete={isSetup ? 'new-password' : 'current-password'}
            minLength={isSetup ? MIN_PASSWORD_LENGTH : undefined}
            hint={isSetup ? `At least ${MIN_PASSWORD_LENGTH} characters.` : undefined}
          />
        </Form>
      </section>
      <small>
        {isSetup ? (
          <Link href="/" onClick={signIn.reset}>
            I already have an account
          </Link>
        ) : (
          'First time here? Open the link that Banksman printed when it started.'
        )}
      </small>
    </main>
  );
}
