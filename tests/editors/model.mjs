import { fixture } from '../support/tools.mjs';

export const CLEAN = fixture('order-c7.bpmn');

/** A service task without implementation, and an end event that lies on the task before it. */
export const FAULTY = CLEAN.replace(' camunda:type="external" camunda:topic="charge-card"', '').replace(
  'x="572"',
  'x="500"',
);

/** An entry that lists no flow, which a safe fix removes. */
export const STALE_ENTRY = '<bpmn:outgoing>Flow_Gone</bpmn:outgoing>';

export const HOSTILE_LABEL = '<img src=x onerror=alert(1)>';

/** A decision whose namespace has lost its last slash. */
export const FAULTY_DECISION = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="Fees" name="Fees" namespace="urn:fees">
  <decision id="fee" name="Fee">
    <literalExpression><text>amount * 0.02</text></literalExpression>
  </decision>
</definitions>
`;

export const FAULTY_FORM = '{ "id": "ask", "components": [], }\n';

/** An element template without a name. */
export const FAULTY_TEMPLATE = '{ "id": "mail", "appliesTo": ["bpmn:Task"], "properties": [] }\n';
