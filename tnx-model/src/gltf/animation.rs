//! A file's animations, and where they put its nodes at any time.

use std::collections::BTreeMap;

use glam::{DMat4, DQuat, DVec3, DVec4};
use gltf::json::animation::{self, Interpolation, Property};
use gltf::json::validation::Checked;
use serde_derive::Deserialize;

use super::accessor;
use super::checked::{Read, item};
use super::file::File;
use super::nodes::{Scene, compose, local_parts, local_transform};

/// In all of a file's keys together.
const MAX_NUMBERS: usize = 1 << 24;
const MAX_ANIMATIONS: usize = 2048;
const MAX_SECONDS: f64 = 3600.0;

pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    interpolation: Interpolation,
    times: Vec<f64>,
    /// For each time a value, which a spline has between its two tangents.
    values: Vec<f64>,
    width: usize,
}

/// The default is the rest pose.
#[derive(Default)]
pub(super) struct Animation {
    pub name: String,
    pub seconds: f64,
    /// In seconds.
    pub marks: BTreeMap<String, f64>,
    pub channels: Vec<Channel>,
}

#[derive(Default, Deserialize)]
struct Extras {
    marks: BTreeMap<String, f64>,
}

/// One with no name is called by its number.
pub(super) fn read(file: &File) -> Read<Vec<Animation>> {
    if file.root.animations.len() > MAX_ANIMATIONS {
        return Err(format!("it has over {MAX_ANIMATIONS} animations"));
    }
    let mut room = MAX_NUMBERS;
    let animations = file.root.animations.iter().enumerate().map(|(at, json)| {
        let name = json.name.clone().unwrap_or_else(|| at.to_string());
        let channels = (json.channels.iter())
            .filter_map(|it| Channel::read(file, json, it, &mut room).transpose());
        let channels = channels
            .collect::<Read<Vec<_>>>()
            .map_err(|cause| format!("animation {name:?}: {cause}"))?;
        let ends = channels.iter().filter_map(|channel| channel.times.last());
        // Extras are free-form, and most are not ours.
        let extras = json
            .extras
            .as_ref()
            .and_then(|raw| serde_json::from_str::<Extras>(raw.get()).ok());
        Ok(Animation {
            name,
            seconds: ends.copied().fold(0.0, f64::max),
            marks: extras.unwrap_or_default().marks,
            channels,
        })
    });
    animations.collect()
}

impl Channel {
    /// One that moves what only an extension knows is left out.
    fn read(
        file: &File,
        all: &animation::Animation,
        json: &animation::Channel,
        room: &mut usize,
    ) -> Read<Option<Self>> {
        let sampler = item(&all.samplers, json.sampler, "sampler")?;
        let (Checked::Valid(property), Checked::Valid(interpolation)) =
            (json.target.path, sampler.interpolation)
        else {
            return Ok(None);
        };
        item(&file.root.nodes, json.target.node, "node")?;
        let [keys, count] = [
            accessor::count(file, sampler.input)?,
            accessor::count(file, sampler.output)?,
        ];
        *room = (room.checked_sub(count.saturating_mul(4).saturating_add(keys)))
            .ok_or_else(|| format!("a file's keys have at most {MAX_NUMBERS} numbers"))?;
        let times = accessor::read::<1>(file, sampler.input, 1, keys)?.into_flattened();
        if !times.is_sorted() || !times.iter().all(|time| time.abs() <= MAX_SECONDS) {
            return Err("its times must rise, and stay within an hour".to_owned());
        }
        let values = match property {
            Property::Rotation => {
                accessor::read::<4>(file, sampler.output, 4, count)?.into_flattened()
            }
            Property::MorphTargetWeights => {
                accessor::read::<1>(file, sampler.output, 1, count)?.into_flattened()
            }
            _ => accessor::read::<3>(file, sampler.output, 3, count)?.into_flattened(),
        };
        let each = keys
            * if interpolation == Interpolation::CubicSpline {
                3
            } else {
                1
            };
        let fits = count == each
            || (property == Property::MorphTargetWeights && count.is_multiple_of(each));
        if count == 0 || !fits {
            return Err(format!("it has {count} values for {keys} times"));
        }
        if !values.iter().all(|value| value.is_finite()) {
            return Err("a value is not a number".to_owned());
        }
        Ok(Some(Self {
            node: json.target.node.value(),
            property,
            interpolation,
            times,
            width: values.len() / each,
            values,
        }))
    }

    /// Fills `out`, as far as it has numbers for. Outside its times this only copies, so it gives the same bits on every CPU.
    pub fn sample(&self, time: f64, out: &mut [f64]) {
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize, part: usize| {
            &self.values[self.width * if is_spline { 3 * key + part } else { key }..][..self.width]
        };
        let next = self.times.partition_point(|own| *own <= time);
        let key = next.saturating_sub(1);
        let from = value(key, 1);
        (out.iter_mut().zip(from)).for_each(|(out, from)| *out = *from);
        if next == key || next == self.times.len() || self.interpolation == Interpolation::Step {
            return;
        }
        let to = value(next, 1);
        let gap = self.times[next] - self.times[key];
        let t = (time - self.times[key]) / gap;
        if self.property == Property::Rotation && !is_spline {
            let [from, to] = [from, to]
                .map(|parts| DQuat::from_vec4(DVec4::from_slice(parts).normalize_or(DVec4::W)));
            return from.slerp(to, t).write_to_slice(out);
        }
        for (at, out) in out.iter_mut().enumerate().take(self.width) {
            let change = to[at] - from[at];
            *out += match is_spline {
                true => {
                    let [leaving, arriving] = [value(key, 2)[at], value(next, 0)[at]];
                    change * t * t * (3.0 - 2.0 * t)
                        + gap * t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
                }
                false => change * t,
            };
        }
    }
}

impl Animation {
    /// The transform of each of a scene's nodes at a time, by its number in the file.
    pub fn pose(&self, file: &File, scene: &Scene<'_>, time: f64) -> Vec<DMat4> {
        let mut moved = BTreeMap::new();
        for channel in self
            .channels
            .iter()
            .filter(|it| it.property != Property::MorphTargetWeights)
        {
            let (scale, rotation, translation) = (moved.entry(channel.node))
                .or_insert_with(|| local_parts(&file.root.nodes[channel.node]));
            let out: &mut [f64] = match channel.property {
                Property::Scale => scale.as_mut(),
                Property::Rotation => rotation.as_mut(),
                _ => translation.as_mut(),
            };
            channel.sample(time, out);
        }
        let mut pose = vec![DMat4::IDENTITY; file.root.nodes.len()];
        for &(node, parent) in &scene.order {
            let local = match moved.get(&node) {
                Some(&parts) => compose(parts),
                None => local_transform(&file.root.nodes[node]),
            };
            pose[node] = parent.map_or(DMat4::from_translation(-scene.origin), |parent| {
                pose[parent]
            }) * local;
        }
        pose
    }

    /// How far over the ground it carries the highest node that it leaves somewhere else.
    pub fn travel(&self, file: &File, scene: &Scene<'_>) -> DVec3 {
        let [first, last] =
            [f64::NEG_INFINITY, f64::INFINITY].map(|time| self.pose(file, scene, time));
        let mut depths = vec![None; first.len()];
        for &(node, parent) in &scene.order {
            depths[node] = Some(
                parent
                    .and_then(|parent| depths[parent])
                    .map_or(0, |depth| depth + 1),
            );
        }
        let shifted = self
            .channels
            .iter()
            .filter(|it| it.property == Property::Translation);
        let travels = shifted.filter_map(|channel| {
            let travel = (last[channel.node].w_axis - first[channel.node].w_axis)
                .truncate()
                .with_y(0.0);
            Some((depths[channel.node]?, travel)).filter(|_| travel.length() > 1e-3)
        });
        travels
            .min_by_key(|(depth, _)| *depth)
            .map_or(DVec3::ZERO, |(_, travel)| travel)
    }
}
