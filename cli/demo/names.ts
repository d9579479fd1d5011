const FIRST = [...'云澜栖澄霁岚翠锦晴碧望映鹭枫杉荻芷沐曜璟'];
const SECOND = [...'汀浦屿泽麓陵洲川原津岭湾溪岳渚崖'];
const FIELDS = ['', '理工', '师范', '财经', '科技', '工业', '交通', '文理', '工商', '海洋', '农林'];
const PLACES = FIRST.length * SECOND.length;

/** An invented place. */
export function placeName(index: number): string {
  return `${FIRST[index % FIRST.length]}${SECOND[Math.floor(index / FIRST.length) % SECOND.length]}`;
}

/** An invented school. Each number up to 3,520 has a name of its own. */
export function schoolName(number: number, vocational: boolean): string {
  const kind = vocational ? '职业学院' : number % 3 === 0 ? '学院' : '大学';
  return `${placeName((number * 37) % PLACES)}${FIELDS[number % FIELDS.length]}${kind}`;
}

const list = (text: string): string[] => text.trim().split(/\s+/);

export const MAJORS = {
  general: list(`汉语言文学 英语 日语 法学 经济学 金融学 会计学 财务管理 工商管理 市场营销 新闻学 广告学 社会学 哲学
    行政管理 旅游管理 电子商务 物流管理 学前教育 小学教育 国际经济与贸易 人力资源管理 网络与新媒体 知识产权`),
  science: list(`计算机科学与技术 软件工程 人工智能 电子信息工程 通信工程 自动化 机械工程 车辆工程 土木工程 物理学
    电气工程及其自动化 数学与应用数学 应用化学 材料科学与工程 环境工程 生物技术 临床医学 口腔医学 药学 食品科学与工程`),
  humanities: list(`思想政治教育 政治学与行政学 国际政治 马克思主义理论 历史学 世界史 考古学 文物与博物馆学
    人文地理与城乡规划 民族学 外交学 文化产业管理`),
  vocational: list(`大数据与会计 电子商务 现代物流管理 护理 学前教育 机电一体化技术 软件技术 计算机网络技术 建筑工程技术
    工程造价 新能源汽车技术 酒店管理与数字化运营 数字媒体技术 园林技术 畜牧兽医 商务英语 工业机器人技术 烹饪工艺与营养`),
};
