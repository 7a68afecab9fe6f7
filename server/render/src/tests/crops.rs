use expect_test::expect;
use serde_json::json;

use super::*;

#[test]
fn around_fades_the_edges_that_leave_it() {
    let picture = draw(LONG, json!({ "around": { "id": "Activity_BuildSite", "depth": 1 } }));
    expect!["Activity_OrderSite Activity_BuildSite Activity_InspectSite Flow_PlanSiteToOrderSite:faded Flow_OrderSiteToBuildSite Flow_BuildSiteToInspectSite Flow_InspectSiteToPlanFoundation:faded"].assert_eq(&cast(&picture));
    // Three tasks and two gaps, 40 of an edge at each end, and the margins.
    assert_eq!((picture.image.width, picture.nodes.unwrap().len()), (300 + 120 + 80 + 40, 3));
}

#[test]
fn frames_are_context_and_notes_come_along() {
    let crops = [
        json!({ "around": { "id": "Activity_Purple", "depth": 0 } }),
        json!({ "ids": ["Expanded_Task"] }),
        json!({ "scope": "Activity_Expanded" }),
        json!({ "scope": "Process_Upright" }),
        json!({ "scope": "Lane_Left" }),
    ];
    expect![[r#"
        Pool_Gallery:context Lane_Work:context Lane_Colours:context Activity_Purple Note_None Note_One Note_Both Group_Notes:context Flow_Bent:faded Association_None Association_One Association_Both
        Pool_Gallery:context Lane_Work:context Lane_Colours:context Activity_Expanded:context Expanded_Task Expanded_Flow:faded
        Pool_Gallery:context Lane_Work:context Lane_Colours:context Activity_Expanded Expanded_Start Expanded_Task Message_Plain:faded Expanded_Flow
        Pool_Upright Lane_Left Lane_Right
        Pool_Upright:context Lane_Left Lane_Right:context"#]].assert_eq(&crops.map(|crop| cast(&draw(GALLERY, crop))).join("\n"));
}

#[test]
fn a_path_shows_only_its_own_flows_in_full() {
    let text = file(
        r#"<task id="A"/><task id="B"/><task id="C"/><sequenceFlow id="AB" sourceRef="A" targetRef="B"/>
           <sequenceFlow id="BC" sourceRef="B" targetRef="C"/><sequenceFlow id="AC" sourceRef="A" targetRef="C"/>"#,
        "A 0 0 50 50; B 100 0 50 50; C 200 0 50 50; AB > 50 9 100 9; BC > 150 9 200 9; AC > 9 50 9 70 209 70 209 50",
    );
    assert_eq!(cast(&draw(&text, json!({ "path": { "from": "A", "to": "C" } }))), "A C AB:faded BC:faded AC");
    assert_eq!(
        cast(&draw(&text, json!({ "path": { "from": "A", "to": "C", "via": ["AB"] } }))),
        "A B C AB BC AC:faded"
    );
}

#[test]
fn a_note_names_the_plane_with_the_rest() {
    let picture = draw(GALLERY, json!({ "around": { "id": "Activity_Collapsed", "inner": true } }));
    assert_eq!(picture.notes, ["Part of the crop is on another plane: `Activity_Collapsed`."]);
}

#[test]
fn a_wrong_crop_is_refused_with_a_hint() {
    let crops = [
        json!({ "scope": "Lane_Left", "ids": [] }),
        json!({ "around": { "id": "Activity_Usr" } }),
        json!({ "around": { "id": "Lane_Left" } }),
        json!({ "scope": "Activity_User" }),
        json!({ "path": { "from": "Activity_Red", "to": "Activity_Blue" } }),
        json!({ "ids": ["Request"] }),
        json!({ "scale": 0 }),
    ];
    expect![[r#"
        E_USAGE: A picture has at most one crop. Give one of `around`, `path`, `scope` and `ids`.
        E_NOT_FOUND: No element has the id `Activity_Usr`. Did you mean `Activity_User`?
        E_WRONG_KIND: Lane "Left" is not part of the flow. `around` takes a node or flow; for a pool, lane or process use `scope`.
        E_WRONG_KIND: User task "User" is not a scope. `scope` takes a pool, lane, sub-process or process; for a node use `around`.
        E_NO_MATCH: No path leads from service task "Red" to service task "Blue". A path follows the flow within one process or sub-process.
        E_NO_MATCH: Nothing of the crop is drawn on this plane. Its elements have no shape or edge.
        E_USAGE: The scale must be a number from 0.001 to 1000."#]].assert_eq(&crops.map(|crop| refusal(GALLERY, crop)).join("\n"));
}
