import { useQuery } from '@tanstack/react-query';
import { Redirect, Route, Switch } from 'wouter';
import { CamerasPage } from './cameras/cameras-page.tsx';
import { LivePage } from './live/live-page.tsx';
import { Loaded } from './parts/states.tsx';
import { RecordingPage } from './recording/recording-page.tsx';
import { callerQuery } from './server/queries.ts';
import { SettingsPage } from './settings/settings-page.tsx';
import { Shell } from './shell/shell.tsx';
import { SignIn } from './sign-in/sign-in.tsx';
import { TeachPage } from './uniforms/teach-page.tsx';
import { UniformsPage } from './uniforms/uniforms-page.tsx';
import { UploadsPage } from './uploads/uploads-page.tsx';
import { ViolationsPage } from './violations/violations-page.tsx';
import { ZonesPage } from './zones/zones-page.tsx';

export function App() {
  return (
    <Loaded query={useQuery(callerQuery)} what="Banksman">
      {(caller) =>
        caller ? (
          <Shell caller={caller}>
            <Switch>
              <Route path="/" component={LivePage} />
              <Route path="/violations" component={ViolationsPage} />
              <Route path="/cameras" component={CamerasPage} />
              <Route path="/cameras/:id/zones" component={ZonesPage} />
              <Route path="/cameras/:id/recording" component={RecordingPage} />
              <Route path="/uploads" component={UploadsPage} />
              <Route path="/settings" component={SettingsPage} />
              <Route path="/uniforms" component={UniformsPage} />
              <Route path="/uniforms/:id" component={TeachPage} />
              <Redirect to="/" replace />
            </Switch>
          </Shell>
        ) : (
          <SignIn />
        )
      }
    </Loaded>
  );
}
