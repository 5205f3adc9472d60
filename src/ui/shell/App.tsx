import { type ReactNode } from 'react';
import { usePhoto } from '../../state/photo.ts';
import { useRoute } from '../../state/route.ts';
import { BatchScreen } from '../batch/BatchScreen.tsx';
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
  const photo = usePhoto((state) => state.photo);
  return (
    <div className="app">
      <Header />
      {screen === 'photo' && (photo ? <PhotoScreen photo={photo} /> : <Welcome />)}
      {screen === 'batch' && <BatchScreen />}
      {screen === 'playground' && <Extra name="Playground" />}
      {screen === 'benchmark' && <Extra name="Benchmark" />}
      {dialog === 'models' && <ModelsDialog />}
      {dialog === 'settings' && <SettingsDialog />}
      {!dialog && <Messages />}
      <Intake />
    </div>
  );
}
