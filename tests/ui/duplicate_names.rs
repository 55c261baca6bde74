//! Two types with one name. No world can be built in such a program, so this is a binary of its own.

mod ships {
    #[tnx::component(tier = Temporal)]
    pub struct Health(i32);
}

mod crew {
    #[tnx::construct]
    pub struct Health(i32);
}

#[test]
fn two_types_with_one_name_fail_at_start_up_naming_both() {
    let Err(error) = tnx::World::builder().build() else {
        panic!("the world was built");
    };
    assert_eq!(
        error.to_string(),
        "`duplicate_names::crew::Health` and `duplicate_names::ships::Health` cannot both be \
         registered as \"Health\": rename one, or add `name = \"...\"` to its attribute"
    );
}
