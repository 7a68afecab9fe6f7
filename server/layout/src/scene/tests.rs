use expect_test::{Expect, expect};
use itertools::Itertools;

use crate::testing::{drawn, edge, flow, problems, shape};
use crate::{PlaneId, RouteOptions, Scene, Side};

/// Routes the flow `t1-t2`, which must leave the drawing without problems.
fn check(chains: &str, geometry: &str, wish: RouteOptions, expected: Expect) {
    let mut drawing = drawn(&flow(chains), geometry);
    let id = edge(&drawing, "t1-t2");
    assert!(Scene::new(&drawing, PlaneId::new(0)).connect(&mut drawing, id, wish));
    expected.assert_eq(&drawing[id].waypoints.iter().map(|point| format!("{},{}", point.x, point.y)).join(" "));
    assert_eq!(problems(&drawing), "");
}

#[test]
fn neighbours_are_joined_straight() {
    check("t1>t2", "t1 0,0 100,80; t2 160,0 100,80", RouteOptions::default(), expect!["100,40 160,40"]);
}

#[test]
fn a_route_goes_around_a_shape() {
    check(
        "t1>t2 t3",
        "t1 0,0 100,80; t3 160,0 100,80; t2 320,0 100,80",
        RouteOptions::default(),
        expect!["50,80 50,110 370,110 370,80"],
    );
}

#[test]
fn a_route_takes_the_side_without_a_crossing() {
    let geometry = "t1 0,0 100,80; t3 160,0 100,80; t2 320,0 100,80; t4 160,300 100,80; t3-t4 210,80 210,300";
    check("t1>t2 t3>t4", geometry, RouteOptions::default(), expect!["50,0 50,-30 370,-30 370,0"]);
}

#[test]
fn wished_sides_are_used() {
    let wish = RouteOptions { exit: Some(Side::Right), entry: Some(Side::Left), ..RouteOptions::default() };
    check("t1>t2", "t1 0,0 100,80; t2 160,140 100,80", wish, expect!["100,40 130,40 130,180 160,180"]);
}

#[test]
fn a_label_leaves_the_side_that_a_line_takes() {
    let drawing = drawn(&flow("x>t"), "x 100,200 50,50; t 75,0 100,80; x-t 125,200 125,80");
    let spot = Scene::new(&drawing, PlaneId::new(0)).label_spot(&drawing, shape(&drawing, "x").into(), None);
    assert!(spot.is_some_and(|spot| spot.y > 250.0 && (spot.centre().x - 125.0).abs() <= 1.0), "{spot:?}");
}

#[test]
fn a_sidestep_passes_shapes_and_keeps_the_ends() {
    let mut drawing = drawn(&flow("t1>t2 t3 t4"), "t1 0,0 100,80; t3 0,160 100,80; t4 -60,300 100,80; t2 0,460 100,80");
    let id = edge(&drawing, "t1-t2");
    drawing[id].waypoints = vec![crate::Point::new(50.0, 80.0), crate::Point::new(50.0, 460.0)];
    let points = Scene::new(&drawing, PlaneId::new(0)).sidestep(&drawing, id).unwrap();
    expect!["50,80 50,100 115,100 115,440 50,440 50,460"]
        .assert_eq(&points.iter().map(|point| format!("{},{}", point.x, point.y)).join(" "));
}
