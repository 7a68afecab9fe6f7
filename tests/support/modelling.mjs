// Models a process with two pools from an empty file, in the picture alone. It uses each gesture once with the mouse and
// once with the keys, and every host runs it.
import assert from 'node:assert/strict';
import { boundsIn, waypointsIn } from './picture.mjs';

const HEADER = { at: [0.015, 0.5] };

/** `step` runs one part under its name. */
export async function modelTwoPools(step, picture) {
  const { view, keyboard, keys, click, tool, pointOn, drag, dragBy, save } = picture;
  const find = (text) => keys('Control+f', `"${text}"`);
  let text;
  /** What a change does to something that is read from the text. */
  async function difference(read, change) {
    const before = read(text);
    await change();
    return read((text = await save())) - before;
  }

  await step('an empty diagram offers a start event, and names typed at once reach their elements', async () => {
    await tool('Add a start event').click();
    await keys('"Hungry"', 't', '"Order pizza"', 'v', 'Enter', '"Pizza came"', 'g', '"Still warm?"', 'e', '"Fed"');
    text = await save();
    assert.match(text, /id="Flow_HungryToOrderPizza" sourceRef="Event_Hungry" targetRef="Activity_OrderPizza"/);
    assert.match(text, /<bpmn:message id="Message_PizzaCame" name="Pizza came"/);
    assert.match(text, /<bpmn:endEvent id="Event_Fed" name="Fed"/);
  });

  await step('a click keeps the keys in the picture', async () => {
    await click('Activity_OrderPizza');
    await keys('+', '-', '0');
    assert.equal(await save(), text);
    assert.deepEqual(await picture.selected(), ['Activity_OrderPizza']);
  });

  await step('the pad appends, changes the type and edits a condition', async () => {
    await click('Gateway_StillWarm');
    await tool('Append a task').click();
    await keys('"Heat it"');
    await tool('Change the type').click();
    await view.getByRole('menuitem', { name: 'Change to a manual task' }).click();
    await keys('e', '"Fed late"');
    await find('order pizza');
    await keys('r', 'u', 'Enter');
    await find('StillWarmToHeatIt');
    await keys('k', '"cold"', 'F2', '"no"');
    text = await save();
    assert.match(text, /<bpmn:userTask id="Activity_OrderPizza".*<bpmn:manualTask id="Activity_HeatIt"/s);
    assert.match(text, /name="no"[^>]*>\s*<bpmn:conditionExpression[^>]*>=?cold</);
  });

  await step('pools and lanes are added', async () => {
    await keys('Escape', 'p', '"Guest"', 'Escape');
    await tool('Add a pool').click();
    await keys('"Pizzeria"', 's', '"Order came"', 't', '"Bake"', 't', '"Deliver"', 'e', '"Delivered"');
    await find('Pizzeria');
    await keys('l', '"Counter"', 'l', '"Oven"', '0', '-');
    assert.match((text = await save()), /id="Participant_Pizzeria" name="Pizzeria" processRef="Process_Pizzeria"/);
  });

  await step('a drop in another lane means that, and the flows follow', async () => {
    const { x } = await pointOn('Activity_Bake');
    await drag(await pointOn('Activity_Bake'), { x: x + 3, y: (await pointOn('Lane_Oven')).y }, () =>
      view.locator('.landing *').waitFor(),
    );
    const old = boundsIn(text, 'Activity_Bake');
    const bake = boundsIn((text = await save()), 'Activity_Bake');
    assert.match(text, /id="Lane_Oven" name="Oven">\s*<bpmn:flowNodeRef>Activity_Bake</);
    assert.equal(bake.x, old.x, 'it snaps back to its column');
    assert.ok(waypointsIn(text, 'Flow_OrderCameToBake').at(-1).y >= bake.y);
  });

  await step('a flow is led to one of the targets that light up', async () => {
    await click('Activity_OrderPizza');
    await drag(await pointOn(tool('Connect')), await pointOn('Event_OrderCame'), async () => {
      await view.locator('[data-target="Event_OrderCame"] *').waitFor();
      assert.equal(await view.locator('[data-target="Event_Hungry"], [data-target="Event_Delivered"]').count(), 0);
    });
    await find('Deliver');
    await keys('c', 'ArrowUp', 'Enter');
    text = await save();
    assert.match(text, /<bpmn:messageFlow [^>]*sourceRef="Activity_OrderPizza" targetRef="Event_OrderCame"/);
    assert.match(text, /<bpmn:messageFlow [^>]*sourceRef="Activity_Deliver"/);
  });

  await step('the end of a flow is moved', async () => {
    await drag(await pointOn(view.locator('[data-point]').last()), await pointOn('Participant_Guest', HEADER.at));
    assert.match(await save(), /sourceRef="Activity_Deliver" targetRef="Participant_Guest"/);
    await keys(']');
    await click('Event_PizzaCame');
    assert.match((text = await save()), /sourceRef="Activity_Deliver" targetRef="Event_PizzaCame"/);
  });

  await step('several shapes are selected and moved', async () => {
    const left = (id) => (text) => boundsIn(text, id).x;
    await keys('Escape');
    await keyboard.down('Shift');
    await drag(await pointOn('Activity_Deliver', [-0.1, -0.1]), await pointOn('Event_Delivered', [1.3, 2.2]));
    await keyboard.up('Shift');
    assert.ok((await picture.selected()).includes('Event_Delivered'));
    assert.equal(await difference(left('Event_Delivered'), () => keys('ArrowRight', 'ArrowRight')), 20);
    await click('Activity_HeatIt');
    await keys('Control+Shift+ArrowRight');
    assert.ok(
      (await difference(left('Event_FedLate'), async () => dragBy(await pointOn('Activity_HeatIt'), 30, 0))) > 10,
    );
  });

  await step('a pool and a lane are resized', async () => {
    await click('Participant_Pizzeria', HEADER);
    const corner = await pointOn(view.locator('[data-borders="se"]'));
    assert.ok(
      (await difference(
        (text) => boundsIn(text, 'Lane_Oven').height,
        () => dragBy(corner, 0, 30),
      )) > 15,
    );
    await find('Counter');
    assert.equal(
      await difference(
        (text) => boundsIn(text, 'Participant_Pizzeria').height,
        () => keys('Shift+ArrowUp'),
      ),
      -10,
    );
  });

  await step('a label and a line are dragged', async () => {
    const labelTop = (text) => boundsIn(text, 'Event_Hungry', true).y;
    const label = await pointOn(view.locator('[data-label="Event_Hungry"]'));
    assert.ok((await difference(labelTop, () => dragBy(label, 0, -60))) < -50);
    assert.equal(await difference(labelTop, () => keys('Shift+ArrowUp')), -10);
    const bends = (text) => waypointsIn(text, 'Flow_DeliverToDelivered').length;
    const line = await pointOn('Flow_DeliverToDelivered');
    assert.equal(await difference(bends, () => dragBy(line, 0, 70)), 2);
    const depth = (text) => waypointsIn(text, 'Flow_DeliverToDelivered')[1].y;
    assert.equal(await difference(depth, () => keys('ArrowDown')), 10);
    const bend = await pointOn(view.locator('[data-point="1"]'));
    assert.ok((await difference(depth, () => dragBy(bend, 0, -20))) < 0);
  });

  await step('a move onto another shape is refused, with the reason', async () => {
    await drag(await pointOn('Event_Fed'), await pointOn('Activity_HeatIt'));
    await view.locator('.refusal', { hasText: 'would run into' }).waitFor();
    assert.equal(await save(), text);
  });

  await step('a double click renames, Delete removes, and each is one step of undo', async () => {
    await click('Activity_Bake', { clickCount: 2 });
    await keys('"Bake <it>"');
    const renamed = await save();
    assert.match(renamed, /name="Bake &lt;it(>|&gt;)"/);
    await keys('Delete');
    assert.match(await save(), /sourceRef="Event_OrderCame" targetRef="Activity_Deliver"/);
    await keys('Control+z');
    assert.equal(await save(), renamed);
    await keys('Control+z');
    assert.equal(await save(), text);
    await keys('Control+y');
    assert.equal(await save(), renamed);
  });
}

/** Makes each part a subtest. The parts build on each other, so after a failure the rest are skipped. */
export function asSubtests(t) {
  let skip = false;
  return (name, work) =>
    t.test(name, { skip }, async () => {
      skip = true;
      await work();
      skip = false;
    });
}
