<?xml version="1.0"?>
<!-- With every joint at 0 it stands, with its thighs level and its shins upright. -->
<robot name="hexapod">
  <material name="blue"><color rgba="0.15 0.4 0.75 1"/></material>
  <material name="grey"><color rgba="0.6 0.6 0.6 1"/></material>
  <link name="base_link">
    <inertial><origin xyz="0 0 0"/><mass value="1.52"/><inertia ixx="0.0028" iyy="0.0089" izz="0.011" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.26 0.14 0.05"/></geometry><material name="blue"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><box size="0.26 0.14 0.05"/></geometry></collision>
  </link>
  <link name="laser">
    <visual><origin xyz="0 0 0"/><geometry><cylinder radius="0.02" length="0.03"/></geometry><material name="grey"/></visual>
  </link>
  <joint name="to_laser" type="fixed">
    <parent link="base_link"/><child link="laser"/><origin xyz="0 0 0.07" rpy="0 0 0"/>
  </joint>
  <link name="imu_link"/>
  <joint name="to_imu_link" type="fixed">
    <parent link="base_link"/><child link="imu_link"/><origin xyz="0 0 0" rpy="0 0 0"/>
  </joint>
  <gazebo reference="imu_link">
    <sensor name="imu" type="imu"><update_rate>50</update_rate><topic>imu/data</topic></sensor>
  </gazebo>

  <joint name="front_left_hip" type="revolute">
    <parent link="base_link"/><child link="front_left_coxa"/><origin xyz="0.12 0.07 0" rpy="0 0 0.8727"/>
    <axis xyz="0 0 1"/><limit lower="-0.8" upper="0.8" effort="2" velocity="8"/>
  </joint>
  <link name="front_left_coxa">
    <inertial><origin xyz="0.02 0 0"/><mass value="0.06"/><inertia ixx="1e-05" iyy="1.3e-05" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.02 0 0"/><geometry><box size="0.04 0.03 0.03"/></geometry><material name="grey"/></visual>
  </link>
  <joint name="front_left_lift" type="revolute">
    <parent link="front_left_coxa"/><child link="front_left_femur"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="front_left_femur">
    <inertial><origin xyz="0.04 0 0"/><mass value="0.07"/><inertia ixx="5e-06" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.04 0 0"/><geometry><box size="0.08 0.02 0.02"/></geometry><material name="blue"/></visual>
  </link>
  <joint name="front_left_knee" type="revolute">
    <parent link="front_left_femur"/><child link="front_left_tibia"/><origin xyz="0.08 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="front_left_tibia">
    <inertial><origin xyz="0 0 -0.05"/><mass value="0.05"/><inertia ixx="5e-05" iyy="5e-05" izz="2e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.05"/><geometry><box size="0.014 0.014 0.1"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 -0.045"/><geometry><cylinder radius="0.007" length="0.09"/></geometry></collision>
  </link>
  <joint name="to_front_left_foot" type="fixed">
    <parent link="front_left_tibia"/><child link="front_left_foot"/><origin xyz="0 0 -0.122" rpy="0 0 0"/>
  </joint>
  <link name="front_left_foot">
    <collision><origin xyz="0 0 0.012"/><geometry><sphere radius="0.012"/></geometry></collision>
  </link>

  <joint name="front_right_hip" type="revolute">
    <parent link="base_link"/><child link="front_right_coxa"/><origin xyz="0.12 -0.07 0" rpy="0 0 -0.8727"/>
    <axis xyz="0 0 1"/><limit lower="-0.8" upper="0.8" effort="2" velocity="8"/>
  </joint>
  <link name="front_right_coxa">
    <inertial><origin xyz="0.02 0 0"/><mass value="0.06"/><inertia ixx="1e-05" iyy="1.3e-05" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.02 0 0"/><geometry><box size="0.04 0.03 0.03"/></geometry><material name="grey"/></visual>
  </link>
  <joint name="front_right_lift" type="revolute">
    <parent link="front_right_coxa"/><child link="front_right_femur"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="front_right_femur">
    <inertial><origin xyz="0.04 0 0"/><mass value="0.07"/><inertia ixx="5e-06" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.04 0 0"/><geometry><box size="0.08 0.02 0.02"/></geometry><material name="blue"/></visual>
  </link>
  <joint name="front_right_knee" type="revolute">
    <parent link="front_right_femur"/><child link="front_right_tibia"/><origin xyz="0.08 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="front_right_tibia">
    <inertial><origin xyz="0 0 -0.05"/><mass value="0.05"/><inertia ixx="5e-05" iyy="5e-05" izz="2e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.05"/><geometry><box size="0.014 0.014 0.1"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 -0.045"/><geometry><cylinder radius="0.007" length="0.09"/></geometry></collision>
  </link>
  <joint name="to_front_right_foot" type="fixed">
    <parent link="front_right_tibia"/><child link="front_right_foot"/><origin xyz="0 0 -0.122" rpy="0 0 0"/>
  </joint>
  <link name="front_right_foot">
    <collision><origin xyz="0 0 0.012"/><geometry><sphere radius="0.012"/></geometry></collision>
  </link>

  <joint name="middle_left_hip" type="revolute">
    <parent link="base_link"/><child link="middle_left_coxa"/><origin xyz="0 0.07 0" rpy="0 0 1.5708"/>
    <axis xyz="0 0 1"/><limit lower="-0.8" upper="0.8" effort="2" velocity="8"/>
  </joint>
  <link name="middle_left_coxa">
    <inertial><origin xyz="0.02 0 0"/><mass value="0.06"/><inertia ixx="1e-05" iyy="1.3e-05" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.02 0 0"/><geometry><box size="0.04 0.03 0.03"/></geometry><material name="grey"/></visual>
  </link>
  <joint name="middle_left_lift" type="revolute">
    <parent link="middle_left_coxa"/><child link="middle_left_femur"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="middle_left_femur">
    <inertial><origin xyz="0.04 0 0"/><mass value="0.07"/><inertia ixx="5e-06" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.04 0 0"/><geometry><box size="0.08 0.02 0.02"/></geometry><material name="blue"/></visual>
  </link>
  <joint name="middle_left_knee" type="revolute">
    <parent link="middle_left_femur"/><child link="middle_left_tibia"/><origin xyz="0.08 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="middle_left_tibia">
    <inertial><origin xyz="0 0 -0.05"/><mass value="0.05"/><inertia ixx="5e-05" iyy="5e-05" izz="2e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.05"/><geometry><box size="0.014 0.014 0.1"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 -0.045"/><geometry><cylinder radius="0.007" length="0.09"/></geometry></collision>
  </link>
  <joint name="to_middle_left_foot" type="fixed">
    <parent link="middle_left_tibia"/><child link="middle_left_foot"/><origin xyz="0 0 -0.122" rpy="0 0 0"/>
  </joint>
  <link name="middle_left_foot">
    <collision><origin xyz="0 0 0.012"/><geometry><sphere radius="0.012"/></geometry></collision>
  </link>

  <joint name="middle_right_hip" type="revolute">
    <parent link="base_link"/><child link="middle_right_coxa"/><origin xyz="0 -0.07 0" rpy="0 0 -1.5708"/>
    <axis xyz="0 0 1"/><limit lower="-0.8" upper="0.8" effort="2" velocity="8"/>
  </joint>
  <link name="middle_right_coxa">
    <inertial><origin xyz="0.02 0 0"/><mass value="0.06"/><inertia ixx="1e-05" iyy="1.3e-05" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.02 0 0"/><geometry><box size="0.04 0.03 0.03"/></geometry><material name="grey"/></visual>
  </link>
  <joint name="middle_right_lift" type="revolute">
    <parent link="middle_right_coxa"/><child link="middle_right_femur"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="middle_right_femur">
    <inertial><origin xyz="0.04 0 0"/><mass value="0.07"/><inertia ixx="5e-06" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.04 0 0"/><geometry><box size="0.08 0.02 0.02"/></geometry><material name="blue"/></visual>
  </link>
  <joint name="middle_right_knee" type="revolute">
    <parent link="middle_right_femur"/><child link="middle_right_tibia"/><origin xyz="0.08 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="middle_right_tibia">
    <inertial><origin xyz="0 0 -0.05"/><mass value="0.05"/><inertia ixx="5e-05" iyy="5e-05" izz="2e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.05"/><geometry><box size="0.014 0.014 0.1"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 -0.045"/><geometry><cylinder radius="0.007" length="0.09"/></geometry></collision>
  </link>
  <joint name="to_middle_right_foot" type="fixed">
    <parent link="middle_right_tibia"/><child link="middle_right_foot"/><origin xyz="0 0 -0.122" rpy="0 0 0"/>
  </joint>
  <link name="middle_right_foot">
    <collision><origin xyz="0 0 0.012"/><geometry><sphere radius="0.012"/></geometry></collision>
  </link>

  <joint name="rear_left_hip" type="revolute">
    <parent link="base_link"/><child link="rear_left_coxa"/><origin xyz="-0.12 0.07 0" rpy="0 0 2.2689"/>
    <axis xyz="0 0 1"/><limit lower="-0.8" upper="0.8" effort="2" velocity="8"/>
  </joint>
  <link name="rear_left_coxa">
    <inertial><origin xyz="0.02 0 0"/><mass value="0.06"/><inertia ixx="1e-05" iyy="1.3e-05" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.02 0 0"/><geometry><box size="0.04 0.03 0.03"/></geometry><material name="grey"/></visual>
  </link>
  <joint name="rear_left_lift" type="revolute">
    <parent link="rear_left_coxa"/><child link="rear_left_femur"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="rear_left_femur">
    <inertial><origin xyz="0.04 0 0"/><mass value="0.07"/><inertia ixx="5e-06" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.04 0 0"/><geometry><box size="0.08 0.02 0.02"/></geometry><material name="blue"/></visual>
  </link>
  <joint name="rear_left_knee" type="revolute">
    <parent link="rear_left_femur"/><child link="rear_left_tibia"/><origin xyz="0.08 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="rear_left_tibia">
    <inertial><origin xyz="0 0 -0.05"/><mass value="0.05"/><inertia ixx="5e-05" iyy="5e-05" izz="2e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.05"/><geometry><box size="0.014 0.014 0.1"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 -0.045"/><geometry><cylinder radius="0.007" length="0.09"/></geometry></collision>
  </link>
  <joint name="to_rear_left_foot" type="fixed">
    <parent link="rear_left_tibia"/><child link="rear_left_foot"/><origin xyz="0 0 -0.122" rpy="0 0 0"/>
  </joint>
  <link name="rear_left_foot">
    <collision><origin xyz="0 0 0.012"/><geometry><sphere radius="0.012"/></geometry></collision>
  </link>

  <joint name="rear_right_hip" type="revolute">
    <parent link="base_link"/><child link="rear_right_coxa"/><origin xyz="-0.12 -0.07 0" rpy="0 0 -2.2689"/>
    <axis xyz="0 0 1"/><limit lower="-0.8" upper="0.8" effort="2" velocity="8"/>
  </joint>
  <link name="rear_right_coxa">
    <inertial><origin xyz="0.02 0 0"/><mass value="0.06"/><inertia ixx="1e-05" iyy="1.3e-05" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.02 0 0"/><geometry><box size="0.04 0.03 0.03"/></geometry><material name="grey"/></visual>
  </link>
  <joint name="rear_right_lift" type="revolute">
    <parent link="rear_right_coxa"/><child link="rear_right_femur"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="rear_right_femur">
    <inertial><origin xyz="0.04 0 0"/><mass value="0.07"/><inertia ixx="5e-06" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.04 0 0"/><geometry><box size="0.08 0.02 0.02"/></geometry><material name="blue"/></visual>
  </link>
  <joint name="rear_right_knee" type="revolute">
    <parent link="rear_right_femur"/><child link="rear_right_tibia"/><origin xyz="0.08 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="2" velocity="8"/>
  </joint>
  <link name="rear_right_tibia">
    <inertial><origin xyz="0 0 -0.05"/><mass value="0.05"/><inertia ixx="5e-05" iyy="5e-05" izz="2e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.05"/><geometry><box size="0.014 0.014 0.1"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 -0.045"/><geometry><cylinder radius="0.007" length="0.09"/></geometry></collision>
  </link>
  <joint name="to_rear_right_foot" type="fixed">
    <parent link="rear_right_tibia"/><child link="rear_right_foot"/><origin xyz="0 0 -0.122" rpy="0 0 0"/>
  </joint>
  <link name="rear_right_foot">
    <collision><origin xyz="0 0 0.012"/><geometry><sphere radius="0.012"/></geometry></collision>
  </link>
</robot>
