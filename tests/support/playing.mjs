// Models to play, and the ways to work a run in any host of the picture. The picture lays the models out itself.

const definitions = (id, name, nodes, flows, declarations = '') => `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:modeler="http://camunda.org/schema/modeler/1.0" id="Definitions" targetNamespace="urn:shop" modeler:executionPlatform="Camunda Cloud" modeler:executionPlatformVersion="8.8.0">
  <process id="${id}" name="${name}" isExecutable="true">
    ${nodes}
    ${flows}
  </process>
  ${declarations}
</definitions>
`;
const chain = (...ids) =>
  ids
    .slice(1)
    .map((to, index) => `<sequenceFlow id="${ids[index]}_${to}" sourceRef="${ids[index]}" targetRef="${to}"/>`)
    .join('\n    ');
const job = (id, name, more = '') =>
  `<serviceTask id="${id}" name="${name}"><extensionElements><zeebe:taskDefinition type="${id.toLowerCase()}"/>${more}</extensionElements></serviceTask>`;
const EXAMPLE = '<zeebe:property name="camundaModeler:exampleOutputJson" value=\'{"receipt": "R-7"}\'/>';

/** It calls the process of `SHIPPING`. */
export const ORDER = definitions(
  'order',
  'Order',
  `<startEvent id="Placed" name="Order placed"/>
    ${job('Charge', 'Charge card', `<zeebe:properties>${EXAMPLE}</zeebe:properties>`)}
    <boundaryEvent id="Declined" name="Declined" attachedToRef="Charge"><errorEventDefinition errorRef="Error"/></boundaryEvent>
    <exclusiveGateway id="Size" name="Large order?" default="Small"/>
    <userTask id="Review" name="Review order"><extensionElements><zeebe:userTask/></extensionElements></userTask>
    <boundaryEvent id="Late" name="Two days" attachedToRef="Review"><timerEventDefinition><timeDuration>P2D</timeDuration></timerEventDefinition></boundaryEvent>
    <exclusiveGateway id="Merge"/>
    <callActivity id="Ship" name="Ship goods"><extensionElements><zeebe:calledElement processId="shipping"/></extensionElements></callActivity>
    <endEvent id="Done" name="Order done"/>
    <endEvent id="Cancelled" name="Cancelled"/>
    <endEvent id="Expired" name="Expired"/>`,
  `${chain('Placed', 'Charge', 'Size')}
    <sequenceFlow id="Large" name="Yes" sourceRef="Size" targetRef="Review"><conditionExpression>=total > 100</conditionExpression></sequenceFlow>
    <sequenceFlow id="Small" name="No" sourceRef="Size" targetRef="Merge"/>
    ${chain('Review', 'Merge', 'Ship', 'Done')}
    ${chain('Declined', 'Cancelled')}
    ${chain('Late', 'Expired')}`,
  '<error id="Error" name="Declined" errorCode="DECLINED"/>',
);

export const SHIPPING = definitions(
  'shipping',
  'Shipping',
  `<startEvent id="Begun"/>
    ${job('Pack', 'Pack parcel')}
    <intermediateCatchEvent id="Delivered" name="Delivered"><messageEventDefinition messageRef="Message"/></intermediateCatchEvent>
    <endEvent id="Shipped"/>`,
  chain('Begun', 'Pack', 'Delivered', 'Shipped'),
  '<message id="Message" name="delivered"><extensionElements><zeebe:subscription correlationKey="=parcel"/></extensionElements></message>',
);

/** `view` is the page or frame that holds the picture. */
export function playIn(view) {
  const panel = view.locator('.run-panel');
  const card = (hasText) => panel.locator('.offer', { hasText });
  const idle = () => view.locator('.bpmn-preview:not([aria-busy="true"])').waitFor();
  const click = async (target) => {
    await idle();
    await target.click();
    await idle();
  };
  return {
    panel,
    card,
    open: () => click(view.getByRole('button', { name: 'Play', exact: true })),
    /** Presses a button of the panel, or of the card that has this text. */
    press: (name, hasText) => click((hasText ? card(hasText) : panel).getByRole('button', { name, exact: true })),
    /** Clicks the round button on an element. */
    go: (id) => click(view.locator(`.go[data-at="${id}"]`)),
    type: (hasText, json) => card(hasText).getByRole('textbox').fill(json),
    tokenAt: (id) => view.locator(`.token[data-at="${id}"]`).waitFor(),
    state: (hasText) => panel.locator('.state', { hasText }).waitFor(),
    says: (hasText) => panel.filter({ hasText }).waitFor(),
  };
}
