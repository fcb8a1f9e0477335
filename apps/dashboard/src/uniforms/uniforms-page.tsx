import { MAX_NAME_LENGTH, type Uniform } from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus, Shirt } from 'lucide-react';
import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import { Dialog } from '../parts/dialog.tsx';
import { Field, Form } from '../parts/form.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { refresh } from '../server/changes.ts';
import { uniformsQuery } from '../server/queries.ts';
import { request } from '../server/request.ts';
import { useRole } from '../server/role.ts';
import { Progress } from './progress.tsx';
import './uniforms.css';

function AddUniformDialog({ onClose }: { onClose(): void }) {
  const [, navigate] = useLocation();
  const add = useMutation({
    mutationFn: (uniform: object) => request<Uniform>('POST', '/uniforms', uniform),
    onSuccess: ({ id }) => refresh('uniforms').then(() => navigate(`/uniforms/${id}`)),
  });
  return (
    <Dialog title="Teach a uniform" onClose={onClose}>
      <Form action="Start" mutation={add}>
        <Field
          label="Name"
          name="name"
          placeholder="Blue overalls"
          hint="A work uniform, or a garment that only supervisors wear."
          maxLength={MAX_NAME_LENGTH}
          autoComplete="off"
        />
      </Form>
    </Dialog>
  );
}

export function UniformsPage() {
  const [adding, setAdding] = useState(false);
  return (
    <main className="page">
      <header>
        <h1>Uniforms</h1>
        {useRole() !== 'viewer' && (
          <button type="button" className="primary" onClick={() => setAdding(true)}>
            <Plus size={16} /> Teach a uniform
          </button>
        )}
      </header>
      <Loaded query={useQuery(uniformsQuery)} what="the uniforms">
        {(uniforms) =>
          uniforms.length === 0 ? (
            <Empty icon={Shirt} title="No uniforms yet">
              <p>
                Untaught, Banksman tells work clothes from street clothes. Teach it your own
                uniform, and a camera's rules can accept only that.
              </p>
            </Empty>
          ) : (
            <ul className="panel uniform-list">
              {uniforms.map((uniform) => (
                <li key={uniform.id}>
                  <Link href={`/uniforms/${uniform.id}`}>
                    <strong>{uniform.name}</strong>
                    <Progress uniform={uniform} />
                  </Link>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {adding && <AddUniformDialog onClose={() => setAdding(false)} />}
    </main>
  );
}
