//! The host crate's features.

use builtins::prelude::*;

#[test]
fn vectors_go_to_glam_and_mint_and_back() {
    let ours = Float3::from([1.0, 2.0, 3.0]);
    assert_eq!(
        (glam::Vec3::from(ours), Float3::from(glam::Vec3A::new(1.0, 2.0, 3.0))),
        (glam::vec3(1.0, 2.0, 3.0), ours)
    );
    assert_eq!(Uchar4::from(glam::U8Vec4::from(Uchar4::from([1, 2, 3, 4])) + 1).to_array(), [2, 3, 4, 5]);
    assert_eq!(Bool2::from(glam::BVec2::new(true, false)).to_array(), [true, false]);
    assert_eq!(mint::Vector3::from(ours), mint::Vector3 { x: 1.0, y: 2.0, z: 3.0 });
    assert_eq!(Long2::from(mint::Point2 { x: -1, y: 7 }).to_array(), [-1, 7]);
}

#[test]
fn serde_has_the_lanes_and_no_padding() {
    assert_eq!(
        serde_json::to_string(&(Int3::splat(-2), Half2::splat(f16::ONE))).unwrap(),
        "[[-2,-2,-2],[15360,15360]]"
    );
    assert_eq!(serde_json::from_str::<Float3>("[1, 2.5, 3]").unwrap().to_array(), [1.0, 2.5, 3.0]);
    assert!(["[1, 2]", "[1, 2, 3, 4]"].iter().all(|wrong| serde_json::from_str::<Float3>(wrong).is_err()));
}
