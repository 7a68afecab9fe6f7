// The examples are the repository's own models, some with a fault put in.
import order from '../../../fixtures/order-c7.bpmn';
import identity from '../../../scenarios/identity-check.bpmn';
import invoice from '../../../scenarios/invoice-approval.bpmn';
import passwordReset from '../../../scenarios/password-reset.bpmn';
import pizza from '../../../scenarios/pizza-delivery.bpmn';
import { engine } from './engine';

export interface Example {
  title: string;
  name: string;
  text(): string | Promise<string>;
}

export const EXAMPLES: [Example, ...Example[]] = [
  {
    title: 'Faults that Camunda 7 refuses',
    name: 'order.bpmn',
    text: () =>
      order.replace(/ camunda:(historyTimeToLive|type|topic)="[^"]*"/g, '').replace(' name="Order shipped"', ''),
  },
  {
    title: 'A deadlock',
    name: 'invoice-approval.bpmn',
    text: () => invoice.replace(/exclusive(Gateway id="Gateway_AfterMatch".*?)exclusive/s, 'parallel$1parallel'),
  },
  {
    title: 'A file without a diagram',
    name: 'password-reset.bpmn',
    text: () => passwordReset.replace(/\s*<bpmndi:BPMNDiagram.*<\/bpmndi:BPMNDiagram>/s, ''),
  },
  { title: 'Pools and messages', name: 'pizza-delivery.bpmn', text: () => pizza },
  { title: 'Collapsed sub-processes', name: 'identity-check.bpmn', text: () => identity },
  {
    title: 'A new file for Camunda 8',
    name: 'new.bpmn',
    text: async () => (await engine.create({ name: 'New process', target: 'camunda8' })).text,
  },
];
