//! The shader that draws surfaces, with a game's own material in it. That is checked here, as a device would fail on a bad one.

use wgpu::naga;

const MAX_BYTES: usize = 256 << 10;
/// The bind group that only fragments have.
const LIGHTING_GROUP: u32 = 2;

const ENGINE: [&str; 6] = [
    include_str!("passes/scene.wgsl"),
    include_str!("passes/shapes.wgsl"),
    include_str!("passes/skin.wgsl"),
    include_str!("passes/light.wgsl"),
    include_str!("passes/surface.wgsl"),
    include_str!("passes/material.wgsl"),
];

/// What stands in for each function that a material leaves out.
const DEFAULTS: [(&str, &str); 2] = [
    (
        "fn custom_surface",
        "(input: MaterialInput, spot: Spot) -> Spot { return spot; }",
    ),
    (
        "fn custom_vertex",
        "(input: MaterialInput) -> vec3f { return input.position; }",
    ),
];

/// Magenta and black checks, in any light.
pub(crate) const ERROR: &str = "
fn custom_surface(input: MaterialInput, spot: Spot) -> Spot {
    let cells = vec3i(floor(input.position * 4.0 + 0.001));
    let glow = vec3(0.7, 0.0, 0.7) * f32((cells.x + cells.y + cells.z) & 1);
    return Spot(spot.position, spot.face_normal, spot.normal, vec3(0.0), 0.0, 1.0, 0.0, glow);
}";

fn defines(material: &str, function: &str) -> bool {
    let lines = material.lines().filter_map(|line| line.split("//").next());
    let code = lines.flat_map(str::split_whitespace);
    Vec::from_iter(code).join(" ").contains(function)
}

/// The material comes first, so that its lines keep their numbers.
pub(crate) fn whole_source(material: &str) -> String {
    let lacking = DEFAULTS
        .iter()
        .filter(|(function, _)| !defines(material, function));
    let defaults: String = lacking
        .map(|(function, rest)| format!("{function}{rest}\n"))
        .collect();
    format!("{material}\n{defaults}{}", ENGINE.join("\n"))
}

/// Says what is wrong with the material in the file `name`, and on which line.
pub(crate) fn check(name: &str, material: &str) -> Result<(), String> {
    if material.len() > MAX_BYTES {
        return Err(format!("{name} has over {} KiB", MAX_BYTES >> 10));
    }
    let source = whole_source(material);
    let is_own = |span: &naga::Span| {
        span.to_range()
            .is_some_and(|range| range.start < material.len())
    };
    let fault = |span: Option<naga::Span>, cause: &str| match span {
        Some(span) => format!("{name}:{}: {cause}", span.location(&source).line_number),
        None => format!("{name}: {cause}"),
    };
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| {
        fault(
            error.labels().map(|(span, _)| span).find(is_own),
            error.message(),
        )
    })?;
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    let info = validator.validate(&module).map_err(|error| {
        let first: &dyn std::error::Error = error.as_inner();
        let causes =
            std::iter::successors(Some(first), |cause| cause.source()).map(ToString::to_string);
        match error.spans().map(|(span, _)| *span).filter(is_own).last() {
            Some(span) => fault(Some(span), &Vec::from_iter(causes).join(": ")),
            // The engine's call of it is what fails.
            None => {
                let forms = DEFAULTS.map(|(function, rest)| {
                    format!("`{function}{}`", rest.split(" {").next().unwrap_or(rest))
                });
                fault(
                    None,
                    &format!("its functions must be {}", forms.join(" and ")),
                )
            }
        }
    })?;
    if !DEFAULTS
        .iter()
        .any(|(function, _)| defines(material, function))
    {
        return Err(fault(
            None,
            "it has neither `fn custom_surface` nor `fn custom_vertex`",
        ));
    }
    if let Some(span) = module
        .overrides
        .iter()
        .map(|(handle, _)| module.overrides.get_span(handle))
        .find(is_own)
    {
        return Err(fault(
            Some(span),
            "a material can have no `override`: use `const`, or `input.params`",
        ));
    }
    for (handle, global) in module.global_variables.iter() {
        let Some(binding) = &global.binding else {
            continue;
        };
        let span = module.global_variables.get_span(handle);
        if is_own(&span) {
            return Err(fault(
                Some(span),
                "a material can bind nothing of its own: read `input.params`",
            ));
        }
        // The shadows' vertex stage, in which no light is bound.
        let mut stages = module.entry_points.iter().enumerate();
        let is_in_vertex = stages.any(|(at, entry)| {
            entry.name == "mesh_outline" && !info.get_entry_point(at)[handle].is_empty()
        });
        if binding.group == LIGHTING_GROUP && is_in_vertex {
            return Err(fault(None, "`custom_vertex` cannot read the lights"));
        }
    }
    Ok(())
}
