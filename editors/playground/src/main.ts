import { Playground } from './playground';
import './playground.css';

new Playground(document.body);
