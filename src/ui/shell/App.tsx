import { type ReactNode } from 'react';
import { useRoute } from '../../state/route.ts';
import { useWorkspace, viewedPhoto } from '../../state/workspace/store.ts';
import { ModelsDialog } from '../dialogs/ModelsDialog.tsx';
import { SettingsDialog } from '../dialogs/SettingsDialog.tsx';
import { PhotoScreen } from '../photo/PhotoScreen.tsx';
import { Welcome } from '../photo/Welcome.tsx';
import { Extra } from './Extra.tsx';
import { Header } from './Header.tsx';
import { Intake } from './Intake.tsx';
import { Messages } from './Messages.tsx';
import './shell.css';

export function App(): ReactNode {
  const { screen, dialog } = useRoute();
  const photo = useWorkspace(viewedPhoto);
  return (
    <div className="app">
      <Header />
      {screen === 'photo' && (photo ? <PhotoScreen photo={photo} /> : <Welcome />)}
      {screen === 'playground' && <Extra name="Playground" />}
      {screen === 'benchmark' && <Extra name="Benchmark" />}
      {dialog === 'models' && <ModelsDialog />}
      {dialog === 'settings' && <SettingsDialog />}
      {!dialog && <Messages />}
      <Intake />
    </div>
  );
}
